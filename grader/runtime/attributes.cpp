#include "grader/runtime/attributes.hpp"

#include "grader/runtime/launch_rules.hpp"
#include "grader/runtime/textures/rules.hpp"

namespace warplab::runtime {

std::optional<int> attribute(const cards::Card& card, uint64_t which) {
  // Not cudaDevAttrMax: the program's toolkit may be newer than ours.
  constexpr uint64_t kPastAnyAttribute = 256;
  if (which == 0 || which >= kPastAnyAttribute) return std::nullopt;
  switch (which) {
    case cudaDevAttrMaxThreadsPerBlock: return cards::kMaxBlockThreads;
    case cudaDevAttrMaxBlockDimX: return kMaxBlock.x;
    case cudaDevAttrMaxBlockDimY: return kMaxBlock.y;
    case cudaDevAttrMaxBlockDimZ: return kMaxBlock.z;
    case cudaDevAttrMaxGridDimX: return kMaxGrid.x;
    case cudaDevAttrMaxGridDimY: return kMaxGrid.y;
    case cudaDevAttrMaxGridDimZ: return kMaxGrid.z;
    case cudaDevAttrWarpSize: return device::kWarpSize;
    case cudaDevAttrMaxSharedMemoryPerBlock: return cards::kSharedPerBlock;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return card.shared_per_block_optin();
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return card.shared_per_multiprocessor;
    case cudaDevAttrReservedSharedMemoryPerBlock: return card.reserved_shared();
    case cudaDevAttrTotalConstantMemory: return 64 << 10;
    case cudaDevAttrMaxPitch: return INT32_MAX;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor: return cards::kRegistersPerMultiprocessor;
    case cudaDevAttrMultiProcessorCount: return card.multiprocessors;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return card.warps_per_multiprocessor * device::kWarpSize;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return card.blocks_per_multiprocessor;
    case cudaDevAttrComputeCapabilityMajor: return card.major;
    case cudaDevAttrComputeCapabilityMinor: return card.minor;
    case cudaDevAttrClockRate: return card.clock_khz;
    case cudaDevAttrMemoryClockRate: return card.memory_clock_khz;
    case cudaDevAttrGlobalMemoryBusWidth: return card.memory_bus_bits;
    case cudaDevAttrL2CacheSize: return card.l2_bytes;
    // These two are as an H100 has them.
    case cudaDevAttrMaxPersistingL2CacheSize: return card.major >= 8 ? card.l2_bytes / 16 * 10 : 0;
    case cudaDevAttrMaxAccessPolicyWindowSize: return card.major >= 8 ? 128 << 20 : 0;
    case cudaDevAttrAsyncEngineCount: return 3;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrComputePreemptionSupported:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrMemoryPoolsSupported: return 1;
    default: return texture_attribute(which);
  }
}

}  // namespace warplab::runtime
