#pragma once

#include <array>
#include <cstdint>

#include "grader/emulator/ops/float_rules.hpp"
#include "grader/ptx/matrix_form.hpp"

// What one `mma` computes, to the bit as an H100 does.

namespace warplab::emulator::ops {

struct Product {
  ptx::Element a, b, sum;
  uint8_t halves;       ///< Of eight rows each: 1 or 2.
  uint8_t b_registers;  ///< A has as many for each half.
  bool clamps = false;  ///< An integer sum stops at the end of its range.
  bool by_xor = false;  ///< Single bits are combined by xor, not and.
  Rounding rounding = Rounding::nearest;
};

/// The registers of a product, each with its 32 lanes.
///
/// Lanes 4g to 4g + 3 hold row g of A and column g of B, and A's odd registers row g + 8 if there are two halves. An
/// element of A meets the one in the same place of B. Lane 4g + t has the sums of columns 2t and 2t + 1 of row g, and
/// then those of row g + 8.
template <class Word>
struct alignas(32) ProductRegisters {
  using Register = std::array<Word, kWarpSize>;

  std::array<Register, 8> a;
  std::array<Register, 4> b, sums;
};

/// The terms of a floating-point sum are aligned with the largest, and cut off this many bits below its exponent.
inline constexpr int kKeptBits = 25;

/// Adds the product to the sums.
void multiply(const Product& product, ProductRegisters<uint32_t>& registers);
void multiply(const Product& product, ProductRegisters<uint64_t>& registers);

/// The same as `multiply`, eight sums at a time, for halves, bfloat16 and tf32. False, with nothing changed, if a
/// number is not finite or comes near the ends of a float's range.
bool multiply_ordinary_numbers(const Product& product, ProductRegisters<uint32_t>& registers);

}  // namespace warplab::emulator::ops
