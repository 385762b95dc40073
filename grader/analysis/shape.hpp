#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "grader/analysis/access.hpp"

namespace warplab::analysis {

/// Neighbouring active lanes whose addresses follow one another or, if `repeated`, are all the same.
struct Run {
  uint8_t lane = 0, lanes = 0;
  bool repeated = false;
};

/// A request's addresses relative to its first active lane.
///
/// An instruction nearly always makes the same shape as it did last time, somewhere else. So a shape is worked out
/// once, and then bounds, counts, races and the copy itself take a step for each run rather than for each lane.
struct Shape {
  alignas(32) std::array<int64_t, kWarpSize> offsets{};  ///< 0 for inactive lanes.
  alignas(32) std::array<int64_t, kWarpSize> keep{};     ///< All ones for active lanes.
  Mask active = 0;
  uint32_t width = 0;
  int64_t low = 0, high = 0;  ///< The least and greatest offset.
  uint64_t offset_bits = 0;   ///< The offsets or-ed together, for testing alignment.
  uint32_t run_count = 0;
  std::array<Run, kWarpSize> run_list{};

  std::span<const Run> runs() const { return {run_list.data(), run_count}; }
  /// Past this many runs it is quicker to go lane by lane.
  bool scattered() const { return run_count > 8; }

  template <class A>
  bool matches(const A* addresses, Mask mask) const {
    if (mask != active) return false;
    if ((mask & (mask - 1)) == 0) return true;
    const uint64_t base = addresses[first_lane(mask)];
    uint64_t difference = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) difference |= ((addresses[lane] - base) ^ offsets[lane]) & keep[lane];
    return difference == 0;
  }

  /// Takes the shape of these addresses. At least one lane is active.
  void assign(const Address* addresses, Mask mask, uint32_t bytes_a_lane);
};

}  // namespace warplab::analysis
