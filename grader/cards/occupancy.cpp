#include "grader/cards/occupancy.hpp"

#include <cuda_occupancy.h>

#include <algorithm>
#include <utility>

#include "common/error.hpp"
#include "common/format.hpp"
#include "grader/device/launch.hpp"

namespace warplab::cards {
namespace {

std::string limiter(unsigned factors) {
  constexpr std::pair<unsigned, const char*> kNames[] = {{OCC_LIMIT_WARPS, "warps"},
                                                         {OCC_LIMIT_REGISTERS, "registers"},
                                                         {OCC_LIMIT_SHARED_MEMORY, "shared memory"},
                                                         {OCC_LIMIT_BLOCKS, "blocks"}};
  for (const auto& [factor, name] : kNames) {
    if ((factors & factor) != 0) return name;
  }
  return "barriers";
}

}  // namespace

Occupancy occupancy(const Card& card, const Resources& kernel, uint32_t block_threads, uint64_t dynamic_shared_bytes) {
  if (dynamic_shared_bytes > card.shared_per_block_optin()) return {.limited_by = "shared memory"};
  if (block_threads == 0 || block_threads > kMaxBlockThreads) return {.limited_by = "warps"};

  cudaOccDeviceProp properties;
  properties.computeMajor = card.major;
  properties.computeMinor = card.minor;
  properties.maxThreadsPerBlock = kMaxBlockThreads;
  properties.maxThreadsPerMultiprocessor = card.warps_per_multiprocessor * device::kWarpSize;
  properties.regsPerBlock = properties.regsPerMultiprocessor = kRegistersPerMultiprocessor;
  properties.warpSize = device::kWarpSize;
  properties.sharedMemPerBlock = kSharedPerBlock;
  properties.sharedMemPerMultiprocessor = card.shared_per_multiprocessor;
  properties.numSms = card.multiprocessors;
  properties.sharedMemPerBlockOptin = card.shared_per_block_optin();
  properties.reservedSharedMemPerBlock = card.reserved_shared();

  cudaOccFuncAttributes attributes;
  attributes.maxThreadsPerBlock = kMaxBlockThreads;
  attributes.numRegs = kernel.registers;
  attributes.sharedSizeBytes = kernel.static_shared_bytes;
  attributes.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  attributes.maxDynamicSharedSizeBytes = dynamic_shared_bytes;
  attributes.numBlockBarriers = std::max(kernel.barriers, 1U);

  const cudaOccDeviceState state;
  cudaOccResult result{};
  const cudaOccError status = cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &attributes, &state,
                                                                      block_threads, dynamic_shared_bytes);
  if (status != CUDA_OCC_SUCCESS) {
    throw Error(warplab::format("The toolkit that warplab was built with cannot work out occupancy for {} ({}).",
                                card.name, card.architecture()));
  }
  const uint32_t blocks = result.activeBlocksPerMultiprocessor;
  const uint32_t warps = blocks * ((block_threads + device::kWarpSize - 1) / device::kWarpSize);
  return {blocks, warps, static_cast<double>(warps) / card.warps_per_multiprocessor, limiter(result.limitingFactors)};
}

}  // namespace warplab::cards
