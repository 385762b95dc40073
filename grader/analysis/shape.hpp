#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "grader/analysis/access.hpp"
#include "grader/analysis/chunk.hpp"

namespace warplab::analysis {

/// Asks the processor for the 128 bytes that lie `distance` on.
inline void prefetch_after(const void* here, int64_t distance) {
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
  std::array<uint32_t, kWarpSize> narrow_offsets{};      ///< Their low halves.

  std::span<const Run> runs() const { return {run_list.data(), run_count}; }
  /// Past this many runs it is quicker to go lane by lane.
  bool scattered() const { return run_count > 8; }
  /// The same as `offsets`, but for the common shapes it reads nothing beyond the first cache line.
  int64_t offset_of(int lane) const { return linear ? int64_t{stride} * lane : offsets[lane]; }

  template <class A>
  [[gnu::always_inline]] bool matches(const A* addresses, Mask mask) const {
    if (mask != active) return false;
    if (mask == kAllLanes) return matches_whole_warp(addresses);
    if (std::has_single_bit(mask)) return true;
    return !differs<A>(addresses, addresses[first_lane(mask)],
                       [=](int lane) { return Chunk<A>((chunk_at(&kLaneBitsAs<A>[lane]) & mask) != 0); });
  }

  /// The same, where it is known that all lanes are active in both.
  template <class A>
  [[gnu::always_inline]] bool matches_whole_warp(const A* addresses) const {
    return !differs<A>(addresses, addresses[0], [](int) { return ~Chunk<A>{}; });
  }

  /// Takes the shape of these addresses. At least one lane is active.
  void assign(const Address* addresses, Mask mask, uint32_t bytes_a_lane);
  void assign(const uint32_t* addresses, Mask mask, uint32_t bytes_a_lane);

 private:
  template <class A, class Counts>
  [[gnu::always_inline]] bool differs(const A* addresses, A base, Counts counts) const {
    const A* expected =
        sizeof(A) == 4 ? reinterpret_cast<const A*>(narrow_offsets.data()) : reinterpret_cast<const A*>(offsets.data());
    Chunk<A> differences{};
    for (int lane = 0; lane < kWarpSize; lane += kInChunk<A>) {
      differences |= ((chunk_at(addresses + lane) - base) ^ chunk_at(expected + lane)) & counts(lane);
    }
    return any(differences);
  }
};

}  // namespace warplab::analysis
