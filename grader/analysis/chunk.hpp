#pragma once

#include <array>
#include <cstdint>
#include <cstring>

// For the few loops over lanes that the compiler does not vectorise well by itself.

namespace warplab::analysis {

#ifdef __AVX2__
inline constexpr int kChunkBytes = 32;
#else
inline constexpr int kChunkBytes = 16;
#endif

template <class T>
struct ChunkOf {
  using Type [[gnu::vector_size(kChunkBytes)]] = T;
};

/// As many values as the processor works on at once. Operators work on each, and a comparison gives all ones or 0.
template <class T>
using Chunk = typename ChunkOf<T>::Type;

template <class T>
inline constexpr int kInChunk = kChunkBytes / sizeof(T);

template <class T>
[[gnu::always_inline]] inline Chunk<T> chunk_at(const T* values) {
  Chunk<T> chunk;
  std::memcpy(&chunk, values, sizeof chunk);
  return chunk;
}

template <class T>
[[gnu::always_inline]] inline void put_chunk(T* values, Chunk<T> chunk) {
  std::memcpy(values, &chunk, sizeof chunk);
}

/// The words at these distances in bytes from `base`, which are signed.
[[gnu::always_inline]] inline Chunk<uint32_t> gather_chunk(const void* base, Chunk<uint32_t> offsets) {
#if defined(__AVX2__) && !defined(__clang__)
  using Ints = Chunk<int>;
  return Chunk<uint32_t>(__builtin_ia32_gathersiv8si(Ints{}, static_cast<const int*>(base), Ints(offsets), ~Ints{}, 1));
#else
  std::array<uint32_t, kInChunk<uint32_t> > words;
  for (size_t i = 0; i < words.size(); ++i)
    std::memcpy(&words[i], static_cast<const char*>(base) + static_cast<int32_t>(offsets[i]), sizeof words[i]);
  return chunk_at(words.data());
#endif
}

/// The words at these places in an array of 32.
[[gnu::always_inline]] inline Chunk<uint32_t> pick_chunk(const std::array<uint32_t, 32>& words,
                                                         Chunk<uint32_t> places) {
#if defined(__AVX2__) && !defined(__clang__)
  const auto of_half = [&](int first) {
    return __builtin_shuffle(chunk_at(&words[first]), chunk_at(&words[first + 8]), places);
  };
  return Chunk<int32_t>(places) < 16 ? of_half(0) : of_half(16);
#else
  return gather_chunk(words.data(), places * uint32_t{sizeof(uint32_t)});
#endif
}

/// Whether any bit is set.
template <class C>
[[gnu::always_inline]] inline bool any(C chunk) {
  const auto bits = Chunk<long long>(chunk);
#ifdef __AVX2__
  return !__builtin_ia32_ptestz256(bits, bits);
#else
  return (bits[0] | bits[1]) != 0;
#endif
}

}  // namespace warplab::analysis
