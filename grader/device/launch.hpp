#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/device/card_speeds.hpp"
#include "grader/device/order.hpp"

namespace warplab::device {

using Address = uint64_t;

inline constexpr int kWarpSize = 32;
inline constexpr int kSectorBytes = 32;
inline constexpr int kLineBytes = 128;
inline constexpr int kBanks = 32;

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;

  uint64_t volume() const { return uint64_t{x} * y * z; }
  bool operator==(const Dim3&) const = default;
};

/// A launch that the runtime has already found valid.
struct Launch {
  std::string kernel;  ///< Its name in the PTX.
  Dim3 grid, block;
  uint32_t dynamic_shared_bytes = 0;
  std::vector<std::byte> arguments;  ///< Laid out as Kernel::parameters says.
  bool cooperative = false;
  bool read_counters = true;  ///< A GPU runs faster without. The emulator always counts.

  // The rest concerns the emulator alone.
  uint32_t multiprocessors = 132;
  uint32_t blocks_per_multiprocessor = 1;  ///< Occupancy on the modelled card.
  /// Work is warp instructions, with memory accesses weighted by how scattered they are: a few nanoseconds a unit.
  uint64_t work_limit = UINT64_MAX;
  uint64_t output_limit = UINT64_MAX;  ///< Bytes of printf.
  uint64_t sampled_blocks = 0;         ///< If not 0, run only this many blocks, evenly spread. Counts are not scaled.
  /// Run as few blocks as it takes to know the counts, and scale those up. The emulator sets `sampled_blocks` itself.
  bool scales = false;
  bool find_races = true;            ///< False is for a run that is only timed, and needs Image::threads to be 1.
  std::optional<CardSpeeds> speeds;  ///< With these, the caches and the time are modelled too.
  Order order;
  /// If the launch is small and its order could matter, first try other orders for the hazards that they show.
  bool rehearse = false;
  /// For a lab's limits: textures and surfaces count as the global loads and stores that would reach the same texels.
  bool texels_count_as_global = false;
};

}  // namespace warplab::device
