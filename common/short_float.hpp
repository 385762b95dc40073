#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace warplab {

inline constexpr int kFractionOfHalf = 10, kFractionOfBfloat16 = 7;

/// The value of a 16-bit float whose fraction has so many bits.
inline float short_float(uint16_t bits, int fraction_bits) {
  const int one = 1 << fraction_bits, top = 0x7fff >> fraction_bits;
  const int exponent = bits >> fraction_bits & top, fraction = bits & (one - 1);
  const float sign = bits >> 15 != 0 ? -1 : 1;
  if (exponent == top) return fraction == 0 ? sign * INFINITY : NAN;
  return sign * std::ldexp(static_cast<float>(exponent == 0 ? fraction : one + fraction),
                           std::max(exponent, 1) - top / 2 - fraction_bits);
}

}  // namespace warplab
