#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "grader/analysis/chunk.hpp"
#include "grader/analysis/races/conflicts.hpp"

// The quick part of the search for conflicts. Nearly every cell holds a settled tag or the thread's own, which takes a
// comparison or two for many cells at once.

namespace warplab::analysis {

/// The planes of a Shadow that an access of this role has to do with.
template <Role kRole>
struct Planes {
  static constexpr bool kWrites = kRole == Role::write;
  static constexpr bool kReads = kRole == Role::read || kRole == Role::poll;
  static constexpr Shadow::Plane kFirst = kWrites ? Shadow::writer : kReads ? Shadow::reader : Shadow::atomic;
  static constexpr Shadow::Plane kSecond = kReads ? Shadow::second_reader : Shadow::second_atomic;

  /// Calls `visit(tags)` for each plane in use, the writer's aside, whose accesses can conflict with this one.
  template <class Visit>
  [[gnu::always_inline]] static void for_each_rival(const Touch& touch, const Shadow& shadow, Visit visit) {
    const auto both = [&](Shadow::Plane first, Shadow::Plane second) __attribute__((always_inline)) {
      if (!shadow.find(first)) return;
      visit(shadow.find(first));
      if (shadow.find(second)) visit(shadow.find(second));
    };
    if (kRole == Role::write || kRole == Role::atomic) both(Shadow::reader, Shadow::second_reader);
    if (kRole == Role::write || kRole == Role::read || (touch.scopes_differ && !touch.in_shared_memory()))
      both(Shadow::atomic, Shadow::second_atomic);
  }
};

/// Between barriers, only a warp's own synchronisation can order two threads of a block.
inline bool unsettled_is_unordered(const Touch& touch, const Ordering& ordering) {
  return touch.in_shared_memory() && !ordering.warp().synchronised;
}

/// Notes a run of lanes whose addresses follow one another. False, with nothing changed, if any cell needs a closer
/// look, or if there are only a few. `kCells` is their number, if that is known to be one a lane.
template <Role kRole, int kCells = 0>
[[gnu::always_inline]] inline bool sweep(const Touch& touch, Run run, Shadow& shadow, const History& history,
                                         const Ordering& ordering) {
  using P = Planes<kRole>;
  using Tags = Chunk<int32_t>;
  constexpr int kStep = kInChunk<int32_t>;
  const Access& access = touch.access;
  const int shift = kCells ? 0 : std::countr_zero(access.shape.width) - shadow.shift();
  const int count = kCells ? kCells : run.lanes << shift;
  if (count < kStep) return false;
  const uint64_t start = (access.buffer.position(access.address) + access.shape.offset_of(run.lane)) >> shadow.shift();
  const auto floor = static_cast<int32_t>(history.floor()), own = static_cast<int32_t>(history.own());

  // The last chunk may overlap the one before, which changes nothing.
  const auto for_each_chunk = [&](auto visit) __attribute__((always_inline)) {
    Tags steps;
    for (int i = 0; i < kStep; ++i) steps[i] = i;
    for (int i = 0; i < count; i += kStep) {
      const int at = std::min(i, count - kStep);
      visit(start + at, ((steps + at) >> shift) + run.lane);
    }
  };
  const auto tags_at = [](const Tag* tags) { return Tags(chunk_at(tags)); };
  const auto foreign = [=](Tags tags, Tags lanes) { return (tags >= floor) & ((tags < own) | ((tags & 31) != lanes)); };
  Tags doubts{};
  const auto watch = [&](const Tag* plane) __attribute__((always_inline)) {
    for_each_chunk([&](uint64_t cell, Tags lanes) { doubts |= foreign(tags_at(plane + cell), lanes); });
  };

  Tag* const first = shadow.get(P::kFirst);
  if (const Tag* writer = shadow.find(Shadow::writer)) {
    watch(writer);
    if (const auto least = static_cast<int32_t>(touch.initialised_from); kRole == Role::read && least != 0)
      for_each_chunk([&](uint64_t cell, Tags /*lanes*/) { doubts |= tags_at(writer + cell) < least; });
  } else if (touch.initialised_from != 0) {
    return false;
  }
  P::for_each_rival(touch, shadow, watch);
  const bool keeps_others = !P::kWrites && unsettled_is_unordered(touch, ordering);
  if (!P::kWrites && !keeps_others) watch(first);
  if (any(doubts)) return false;

  const auto tag = static_cast<int32_t>(touch.tag);
  if (keeps_others) {
    Tag* const second = shadow.get(P::kSecond);
    for_each_chunk([&](uint64_t cell, Tags lanes) {
      const Tags earlier = tags_at(first + cell), taken = foreign(earlier, lanes);
      if (any(taken)) put_chunk(second + cell, Chunk<Tag>(taken ? lanes + tag : tags_at(second + cell)));
      put_chunk(first + cell, Chunk<Tag>(taken ? earlier : lanes + tag));
    });
    return true;
  }
  if (!touch.in_shared_memory()) prefetch_after(first + start, sizeof(Tag) * kWarpSize);
  for_each_chunk([&](uint64_t cell, Tags lanes) { put_chunk(first + cell, Chunk<Tag>(lanes + tag)); });
  return true;
}

}  // namespace warplab::analysis
