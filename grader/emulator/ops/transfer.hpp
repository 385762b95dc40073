#pragma once

#include <algorithm>
#include <cstring>

#include "grader/emulator/runner.hpp"

// Moves a resolved request's bytes between memory and a buffer that holds them lane after lane.

namespace warplab::emulator::ops {

/// Copies in whole vectors: memcpy's narrower stores would stall the loads that follow.
template <size_t kBytes>
[[gnu::always_inline]] inline void copy_whole(std::byte* __restrict to, const std::byte* __restrict from) {
  // Not `using`, in which clang ignores the alignment.
  typedef uint32_t Vector __attribute__((vector_size(32), aligned(1)));
  *reinterpret_cast<Vector*>(to) = *reinterpret_cast<const Vector*>(from);
  if constexpr (kBytes > sizeof(Vector))
    copy_whole<kBytes - sizeof(Vector)>(to + sizeof(Vector), from + sizeof(Vector));
}

/// One word for each lane, of which at least one is active. They lie within 2 GiB of the first.
[[gnu::always_inline]] inline void gather_words(const analysis::Shape& shape, const std::byte* __restrict base,
                                                uint32_t* __restrict to) {
  if (shape.low == shape.high) {
    std::fill_n(to, kWarpSize, *reinterpret_cast<const uint32_t*>(base));
  } else if (shape.linear && shape.stride == 4) {
    copy_whole<size_t{kWarpSize} * 4>(reinterpret_cast<std::byte*>(to), base);
  } else {
    for (int lane = 0; lane < kWarpSize; lane += analysis::kInChunk<uint32_t>) {
      analysis::put_chunk(to + lane, analysis::gather_chunk(base, analysis::chunk_at(&shape.narrow_offsets[lane])));
    }
  }
}

/// Lanes that the target left out get the value of undefined memory. Those not in `lanes` get anything.
template <size_t kWidth>
inline void gather(const Warp& warp, const Target& target, Mask lanes, std::byte* __restrict to) {
  const analysis::Shape& shape = target.shape;
  const std::byte* __restrict base = target.base;
  if (shape.linear && shape.stride == kWidth) {
    copy_whole<kWarpSize * kWidth>(to, base);
  } else if (kWidth == 4 && shape.active != 0 && shape.low >= INT32_MIN && shape.high <= INT32_MAX) {
    gather_words(shape, base, reinterpret_cast<uint32_t*>(to));
  } else if (std::has_single_bit(shape.active)) {
    std::memcpy(to + first_lane(shape.active) * kWidth, base, kWidth);
  } else if (shape.active != 0 && shape.low == shape.high) {
    using Word = std::conditional_t<kWidth % 8 == 0, uint64_t, std::conditional_t<kWidth == 4, uint32_t, uint8_t>>;
    std::array<Word, kWidth / sizeof(Word)> value;
    std::memcpy(&value, base, kWidth);
    for (size_t i = 0; i < kWarpSize * value.size(); ++i) reinterpret_cast<Word*>(to)[i] = value[i % value.size()];
  } else if (shape.active != 0) {
    // An inactive lane's offset is 0, so it may be read too.
    for (int lane = 0; lane < kWarpSize; ++lane) std::memcpy(to + lane * kWidth, base + shape.offsets[lane], kWidth);
  }
  for (const int lane : Lanes(lanes & ~shape.active)) {
    std::fill_n(to + lane * kWidth, kWidth, warp.runner().job().memory.fresh());
  }
}

template <size_t kWidth>
inline void scatter(const Target& target, const std::byte* __restrict from) {
  const analysis::Shape& shape = target.shape;
  std::byte* __restrict base = target.base;
  if (shape.linear && shape.stride == kWidth) return copy_whole<kWarpSize * kWidth>(base, from);
  for (const int lane : Lanes(shape.active)) std::memcpy(base + shape.offsets[lane], from + lane * kWidth, kWidth);
}

}  // namespace warplab::emulator::ops
