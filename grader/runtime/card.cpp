#include "grader/runtime/card.hpp"

#include <cuda_occupancy.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "common/error.hpp"
#include "common/format.hpp"
#include "grader/device/launch.hpp"

namespace warplab::runtime {
namespace {

constexpr uint32_t kKiB = 1024;
constexpr uint64_t kMiB = uint64_t{1} << 20;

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

std::string Card::architecture() const { return warplab::format("sm_{}{}", major, minor); }

std::span<const Card> cards() {
  // In order of compute capability. Of two with the same, nearest_card() takes the later.
  static const std::vector<Card> all = {
      {"t4", "Tesla T4", 7, 5, 40, 32, 16, 64 * kKiB, 15'360 * kMiB, 4 * kMiB, 1'590'000, 5'001'000, 256},
      {"a100", "NVIDIA A100-SXM4-40GB", 8, 0, 108, 64, 32, 164 * kKiB, 40'960 * kMiB, 40 * kMiB, 1'410'000, 1'215'000,
       5120},
      {"rtx3060", "NVIDIA GeForce RTX 3060", 8, 6, 28, 48, 16, 100 * kKiB, 12'288 * kMiB, 2304 * kKiB, 1'777'000,
       7'501'000, 192},
      {"l4", "NVIDIA L4", 8, 9, 58, 48, 24, 100 * kKiB, 23'034 * kMiB, 48 * kMiB, 2'040'000, 6'251'000, 192},
      {"rtx4090", "NVIDIA GeForce RTX 4090", 8, 9, 128, 48, 24, 100 * kKiB, 24'564 * kMiB, 72 * kMiB, 2'520'000,
       10'501'000, 384},
      {"h100", "NVIDIA H100 80GB HBM3", 9, 0, 132, 64, 32, 228 * kKiB, 81'559 * kMiB, 50 * kMiB, 1'980'000, 2'619'000,
       5120},
  };
  return all;
}

const Card& find_card(std::string_view id) {
  std::string known;
  for (const Card& card : cards()) {
    if (card.id == id) return card;
    known += (known.empty() ? "" : ", ") + card.id;
  }
  throw Error(warplab::format("There is no modelled card called '{}'. Choose one of: {}.", id, known));
}

const Card& nearest_card(int major, int minor) {
  const Card* nearest = &cards().front();
  for (const Card& card : cards()) {
    if (std::pair(card.major, card.minor) <= std::pair(major, minor)) nearest = &card;
  }
  return *nearest;
}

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

}  // namespace warplab::runtime
