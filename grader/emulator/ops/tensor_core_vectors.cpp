// A tensor core's sum in floats and 32-bit integers. A product of two inputs is exact in a float, and so is scaling it
// by a power of two; converting that to an integer cuts it off just as the card does.
//
// A vector holds one row of sums, with its columns in the order 0 2 4 6 1 3 5 7 that two registers give them.

#include <cstring>

#include "grader/emulator/ops/tensor_core.hpp"

namespace warplab::emulator::ops {
namespace {

using ptx::Element;
using EightFloats [[gnu::vector_size(32)]] = float;
using EightInts [[gnu::vector_size(32)]] = int32_t;
using EightWords [[gnu::vector_size(32)]] = uint32_t;
using SixteenShorts [[gnu::vector_size(32)]] = int16_t;

/// Inputs within these exponents have no product, scale or sum outside a float's normal range.
constexpr int16_t kWidestExponent = 50, kLeastSumExponent = -2 * kWidestExponent, kMostSumExponent = 110;
/// A zero's, which sets no scale even beside the largest factor.
constexpr int16_t kNoExponent = -1000;

/// Eight words of A or B, each with one number or two.
struct Decoded {
  std::array<EightFloats, 2> values;
  EightInts exponents;  ///< 16 bits for each number.
};

/// Sets bits of `unusual` for numbers that are not ordinary.
template <Element kElement>
[[gnu::always_inline]] inline void decode(const EightWords& words, Decoded& to, EightInts& unusual) {
  SixteenShorts exponents, is_zero;
  if constexpr (kElement == Element::f16) {
    const auto magnitudes = SixteenShorts(words & 0x7fff7fff);
    exponents = magnitudes >> 10;
    unusual |= EightInts(exponents == 31);
    exponents -= (exponents == 0) + 15;
    is_zero = magnitudes == 0;
    to.values[0] = EightFloats(EightWords(EightInts(words << 16) >> 3) & 0x8fffe000) * 0x1p112F;
    to.values[1] = EightFloats(EightWords(EightInts(words) >> 3) & 0x8fffe000) * 0x1p112F;
  } else {
    constexpr bool kPairs = kElement == Element::bf16;
    const auto magnitudes = SixteenShorts(words & (kPairs ? 0x7fff7fff : 0x7fff0000));
    exponents = (magnitudes >> 7) - 127;
    is_zero = magnitudes == 0;
    unusual |= EightInts(((-exponents > kWidestExponent) | (exponents > kWidestExponent)) & ~is_zero);
    if (!kPairs) unusual |= ((words & 0x7fff0000) == 0) & ((words & 0xe000) != 0);
    to.values[0] = EightFloats(kPairs ? words << 16 : words & 0xffffe000);
    to.values[1] = EightFloats(words & 0xffff0000);
  }
  to.exponents = EightInts((exponents & ~is_zero) | (is_zero & kNoExponent));
}

/// A row of sums as floats, and their exponents.
template <bool kHalves>
[[gnu::always_inline]] inline void read_sums(const ProductRegisters<uint32_t>& registers, int row, EightFloats& values,
                                             EightInts& exponents, EightInts& unusual) {
  const uint32_t* even = &registers.sums[kHalves ? row / 8 : row / 8 * 2][row % 8 * 4];
  const uint32_t* odd = kHalves ? even : &registers.sums[row / 8 * 2 + 1][row % 8 * 4];
  const EightWords words{even[0], even[1], even[2], even[3], odd[0], odd[1], odd[2], odd[3]};
  if constexpr (kHalves) {
    Decoded halves;
    decode<Element::f16>(words << EightWords{16, 16, 16, 16, 0, 0, 0, 0} & 0xffff0000, halves, unusual);
    values = halves.values[1];
    exponents = halves.exponents >> 16;
  } else {
    values = EightFloats(words);
    exponents = EightInts(words >> 23 & 0xff) - 127;
    unusual |= (exponents > kMostSumExponent) | ((exponents < kLeastSumExponent) & (words << 1 != 0));
  }
}

/// Writes `total` times `unit`: to floats toward zero, and to halves to the nearest.
template <bool kHalves>
[[gnu::always_inline]] inline void write_sums(const EightInts& total, const EightFloats& unit, int row,
                                              std::array<ProductRegisters<uint32_t>::Register, 4>& sums) {
  const EightInts size = total < 0 ? -total : total;
  const auto nearest = __builtin_convertvector(size, EightFloats);
  const auto rounded = __builtin_convertvector(nearest, EightInts);
  EightInts bits = EightInts(nearest * unit) + (rounded > size);
  std::array<uint32_t, 8> words;
  if constexpr (kHalves) {
    bits |= (rounded != size) & 1;
    const EightInts subnormal = EightInts(EightFloats(bits) + 0.5F) - 0x3f000000;
    const EightInts normal = (bits - 0x38000000 + 0xfff + (bits >> 13 & 1)) >> 13;
    bits = bits < 0x38800000 ? subnormal : normal;
    bits = (bits < 0x7c00 ? bits : 0x7c00) | (total >> 31 & (bits != 0) & 0x8000);
    std::memcpy(words.data(), &bits, sizeof bits);
    for (int t = 0; t < 4; ++t) sums[row / 8][row % 8 * 4 + t] = words[t] | words[t + 4] << 16;
  } else {
    bits |= total & INT32_MIN;
    std::memcpy(words.data(), &bits, sizeof bits);
    for (int odd = 0; odd < 2; ++odd) std::memcpy(&sums[row / 8 * 2 + odd][row % 8 * 4], &words[odd * 4], 16);
  }
}

/// A row of A, or a column of B, has `kWords` words.
template <Element kElement, int kWords, bool kHalves>
bool multiply_in_vectors(ProductRegisters<uint32_t>& registers) {
  constexpr int kNumbers = kElement == Element::tf32 ? 1 : 2;
  EightInts unusual{};
  // For each word of a column, all eight columns.
  std::array<Decoded, kWords> b;
  for (int k = 0; k < kWords; ++k) {
    const uint32_t* word = &registers.b[k / 4][k % 4];
    decode<kElement>(EightWords{word[0], word[8], word[16], word[24], word[4], word[12], word[20], word[28]}, b[k],
                     unusual);
  }

  // For each register, A's numbers lane by lane.
  struct Unpacked {
    std::array<std::array<float, kWarpSize>, kNumbers> values;
    std::array<int32_t, kWarpSize> exponents;
  };
  alignas(32) std::array<Unpacked, kWords / 2> a;
  for (int i = 0; i < kWords / 2; ++i) {
    for (int lane = 0; lane < kWarpSize; lane += 8) {
      EightWords words;
      Decoded eight;
      std::memcpy(&words, &registers.a[i][lane], sizeof words);
      decode<kElement>(words, eight, unusual);
      for (int j = 0; j < kNumbers; ++j) std::memcpy(&a[i].values[j][lane], &eight.values[j], sizeof words);
      std::memcpy(&a[i].exponents[lane], &eight.exponents, sizeof words);
    }
  }

  // Three loops, as each row's steps depend on one another and the processor overlaps only so many.
  std::array<EightFloats, 16> before;
  std::array<EightInts, 16> largest, totals;
  for (int row = 0; row < 16; ++row) {
    EightInts most;
    read_sums<kHalves>(registers, row, before[row], most, unusual);
    SixteenShorts pairs = SixteenShorts{} + kLeastSumExponent;
#pragma GCC unroll 8
    for (int k = 0; k < kWords; ++k) {
      const EightInts of_a = EightInts{} + a[k / 4 * 2 + row / 8].exponents[row % 8 * 4 + k % 4];
      const SixteenShorts exponents = SixteenShorts(of_a) + SixteenShorts(b[k].exponents);
      pairs = exponents > pairs ? exponents : pairs;
    }
    const EightInts low = EightInts(EightWords(pairs) << 16) >> 16, high = EightInts(pairs) >> 16;
    most = low > most ? low : most;
    largest[row] = high > most ? high : most;
  }
  for (int row = 0; row < 16; ++row) {
    const auto scale = EightFloats(EightWords(127 + kKeptBits - largest[row]) << 23);
    EightWords total{};
#pragma GCC unroll 16
    for (int i = 0; i < kWords * kNumbers; ++i) {
      const int k = i / kNumbers, j = i % kNumbers;
      const EightFloats term = b[k].values[j] * a[k / 4 * 2 + row / 8].values[j][row % 8 * 4 + k % 4];
      total += EightWords(__builtin_convertvector(term * scale, EightInts));
    }
    // The products always fit, but the old sum may not on top of them.
    unusual |= total + 0x78000000 > 0xf0000000;
    totals[row] = EightInts(total + EightWords(__builtin_convertvector(before[row] * scale, EightInts)));
  }
  for (int i = 0; i < 8; ++i) {
    if (unusual[i] != 0) return false;
  }
  for (int row = 0; row < 16; ++row) {
    write_sums<kHalves>(totals[row], EightFloats(EightWords(127 - kKeptBits + largest[row]) << 23), row,
                        registers.sums);
  }
  return true;
}

template <Element kElement, bool kHalves = false>
bool multiply_in_vectors(const Product& product, ProductRegisters<uint32_t>& registers) {
  return product.b_registers == 2 ? multiply_in_vectors<kElement, 8, kHalves>(registers)
                                  : multiply_in_vectors<kElement, 4, kHalves>(registers);
}

}  // namespace

bool multiply_ordinary_numbers(const Product& product, ProductRegisters<uint32_t>& registers) {
  if (product.a == Element::tf32) return multiply_in_vectors<Element::tf32>(product, registers);
  if (product.a == Element::bf16) return multiply_in_vectors<Element::bf16>(product, registers);
  return product.sum == Element::f16 ? multiply_in_vectors<Element::f16, true>(product, registers)
                                     : multiply_in_vectors<Element::f16>(product, registers);
}

}  // namespace warplab::emulator::ops
