#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include "grader/analysis/access.hpp"

namespace warplab::analysis {

/// Asks the processor for the 128 bytes that lie `distance` on. In a tiled kernel the next block wants those, and the
/// processor cannot tell, as the warps in between go to other rows.
inline void prefetch_after(const void* here, size_t distance) {
  const uintptr_t next = reinterpret_cast<uintptr_t>(here) + distance;
  __builtin_prefetch(reinterpret_cast<const void*>(next), 0, 2);
  __builtin_prefetch(reinterpret_cast<const void*>(next + 64), 0, 2);
}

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
  Mask active = 0;
  uint32_t width = 0;
  uint64_t serial = 0;        ///< Each `assign` on a thread gives a new one, so what follows from a shape can be kept.
  int64_t low = 0, high = 0;  ///< The least and greatest offset.
  uint64_t offset_bits = 0;   ///< The offsets or-ed together, for testing alignment.
  int32_t stride = 0;
  bool linear = false;  ///< A whole warp, each lane `stride` bytes after the last.
  uint8_t run_count = 0;
  std::array<Run, kWarpSize> run_list{};
  alignas(32) std::array<int64_t, kWarpSize> offsets{};  ///< 0 for inactive lanes.

  std::span<const Run> runs() const { return {run_list.data(), run_count}; }
  /// Past this many runs it is quicker to go lane by lane.
  bool scattered() const { return run_count > 8; }
  /// The same as `offsets`, but for the common shapes it reads nothing beyond the first cache line.
  int64_t offset_of(int lane) const { return linear ? int64_t{stride} * lane : offsets[lane]; }

  template <class A>
  bool matches(const A* addresses, Mask mask) const {
    if (mask != active) return false;
    if (std::has_single_bit(mask)) return true;
    const A base = addresses[first_lane(mask)];
    A difference = 0;
    if (linear && sizeof(A) == 4) {
      // Spelt out, as the compiler would make the first eight addresses one by one.
      using Eight [[gnu::vector_size(32)]] = uint32_t;
      const auto step = static_cast<uint32_t>(stride);
      Eight expected = Eight{0, 1, 2, 3, 4, 5, 6, 7} * step + static_cast<uint32_t>(base), differences{}, actual;
      for (int lane = 0; lane < kWarpSize; lane += 8, expected += 8 * step) {
        std::memcpy(&actual, addresses + lane, sizeof actual);
        differences |= actual ^ expected;
      }
#ifdef __AVX2__
      using Four [[gnu::vector_size(32)]] = long long;
      return __builtin_ia32_ptestz256(Four(differences), Four(differences));
#else
      for (int lane = 0; lane < 8; ++lane) difference |= differences[lane];
      return difference == 0;
#endif
    }
    if (linear) {
      A expected = base;
      const auto step = static_cast<A>(stride);
      for (int lane = 0; lane < kWarpSize; ++lane, expected += step) difference |= addresses[lane] ^ expected;
      return difference == 0;
    }
    for (int lane = 0; lane < kWarpSize; ++lane) {
      difference |= ((addresses[lane] - base) ^ static_cast<A>(offsets[lane])) & all_ones_if_active<A>(mask, lane);
    }
    return difference == 0;
  }

  /// Takes the shape of these addresses. At least one lane is active.
  void assign(const Address* addresses, Mask mask, uint32_t bytes_a_lane);
};

}  // namespace warplab::analysis
