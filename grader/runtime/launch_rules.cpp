#include "grader/runtime/launch_rules.hpp"

#include <algorithm>
#include <array>

#include "common/format.hpp"

namespace warplab::runtime {
namespace {

#define WARPLAB_NAMED(error) error, #error

std::string spelling(device::Dim3 size) {
  if (size.z != 1) return warplab::format("({}, {}, {})", size.x, size.y, size.z);
  return size.y != 1 ? warplab::format("({}, {})", size.x, size.y) : std::to_string(size.x);
}

std::optional<std::string> bad_size(std::string_view what, device::Dim3 size, device::Dim3 most) {
  const std::array<uint32_t, 3> sizes{size.x, size.y, size.z}, limits{most.x, most.y, most.z};
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (sizes[axis] == 0) {
      return warplab::format("The {}'s size in {} is 0. {}", what, "xyz"[axis],
                             what == "grid"
                                 ? "Dividing rounds down, so check every division that the size comes from: (n + block "
                                   "- 1) / block rounds up. Only if there is nothing to do, skip the launch."
                                 : "A block needs at least one thread.");
    }
    if (sizes[axis] > limits[axis]) {
      return warplab::format("The {}'s size in {} is {}{}, and the most is {}.{}", what, "xyz"[axis],
                             grouped(sizes[axis]), static_cast<int32_t>(sizes[axis]) < 0 ? " (a negative number)" : "",
                             grouped(limits[axis]),
                             what == "block" ? " Use more blocks, or let each thread loop over several elements." : "");
    }
  }
  return std::nullopt;
}

std::optional<std::string> bad_shape(const Configuration& launch) {
  if (auto why = bad_size("grid", launch.grid, kMaxGrid)) return why;
  if (auto why = bad_size("block", launch.block, kMaxBlock)) return why;
  if (launch.block.volume() <= cards::kMaxBlockThreads) return std::nullopt;
  return warplab::format("A block of {} threads is too large: the most is {}.", grouped(launch.block.volume()),
                         grouped(cards::kMaxBlockThreads));
}

}  // namespace

uint32_t max_block_threads(const cards::Card& card, const Launchable& kernel) {
  uint32_t threads = cards::kMaxBlockThreads;
  while (threads > device::kWarpSize && cards::occupancy(card, kernel.info.resources, threads, 0).blocks == 0) {
    threads -= device::kWarpSize;
  }
  return std::min(threads, kernel.launch_bound);
}

std::optional<BrokenRule> broken_rule(const cards::Card& card, const Launchable& kernel, const Configuration& launch,
                                      int cuda_major) {
  if (auto why = bad_shape(launch)) {
    if (cuda_major < 13) return BrokenRule{WARPLAB_NAMED(cudaErrorInvalidConfiguration), *why};
    return BrokenRule{WARPLAB_NAMED(cudaErrorInvalidValue), *why};
  }
  const auto threads = static_cast<uint32_t>(launch.block.volume());
  if (threads > kernel.launch_bound) {
    return BrokenRule{WARPLAB_NAMED(cudaErrorInvalidValue),
                      warplab::format("The block has {} threads, and the kernel's __launch_bounds__ allows {}.",
                                      grouped(threads), grouped(kernel.launch_bound))};
  }
  const cards::Resources& resources = kernel.info.resources;
  if (launch.dynamic_shared_bytes > kernel.max_dynamic_shared_bytes) {
    return BrokenRule{
        WARPLAB_NAMED(cudaErrorInvalidValue),
        warplab::format("It asks for {} of dynamic shared memory, and the kernel may have {}. "
                        "cudaFuncSetAttribute can raise that, on this card as far as {}.",
                        counted(launch.dynamic_shared_bytes, "byte"), grouped(kernel.max_dynamic_shared_bytes),
                        grouped(card.shared_per_block_optin() - resources.static_shared_bytes))};
  }
  const uint64_t resident = cards::occupancy(card, resources, threads, launch.dynamic_shared_bytes).blocks;
  if (resident == 0) {
    return BrokenRule{WARPLAB_NAMED(cudaErrorLaunchOutOfResources),
                      warplab::format("At {} registers a thread, a block can have at most {} threads, and this has {}.",
                                      resources.registers, grouped(max_block_threads(card, kernel)), grouped(threads))};
  }
  if (launch.cooperative && launch.grid.volume() > resident * card.multiprocessors) {
    return BrokenRule{WARPLAB_NAMED(cudaErrorCooperativeLaunchTooLarge),
                      warplab::format("All {} blocks of a cooperative launch must run at once, and this card holds {}.",
                                      grouped(launch.grid.volume()), grouped(resident * card.multiprocessors))};
  }
  return std::nullopt;
}

std::string spelling(const record::KernelInfo& kernel, const Configuration& launch) {
  const std::string shared = launch.dynamic_shared_bytes > 0 ? ", " + std::to_string(launch.dynamic_shared_bytes) : "";
  return warplab::format("{}<<<{}, {}{}>>>", kernel.short_name(), spelling(launch.grid), spelling(launch.block),
                         shared);
}

}  // namespace warplab::runtime
