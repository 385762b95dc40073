#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>

#include "grader/emulator/ops/lanewise.hpp"

// The rules that all floating-point instructions share: rounding, flushing, NaNs and the small formats.

namespace warplab::emulator::ops {

enum class Rounding : uint8_t { nearest, toward_zero, down, up };

std::optional<Rounding> take_rounding(Builder& b);

/// Emits the operation to run under a rounding mode of the CPU's.
void apply_rounded(Builder& b, const Operation& operation, Rounding rounding, Slot result,
                   const std::vector<Slot>& sources);

/// A GPU's single-precision arithmetic makes only this NaN.
inline float canonical(float x) {
  return std::bit_cast<float>(x != x ? 0x7fffffffU : std::bit_cast<uint32_t>(x));  // NOLINT(misc-redundant-expression)
}
inline double canonical(double x) { return x; }

/// `.ftz`: subnormal numbers become zero.
template <class F>
F flush(F x) {
  return std::abs(x) < std::numeric_limits<F>::min() ? std::copysign(F{0}, x) : x;
}

/// `.sat`: into [0, 1], and NaN to 0.
template <class F>
F saturate(F x) {
  return x > 0 ? (x < 1 ? x : F{1}) : F{0};
}

/// `min` and `max` pass over a NaN, and put -0 below +0.
template <class F, bool kMaximum>
F extreme(F a, F b) {
  if (std::isnan(a)) return canonical(b);
  const bool b_below = b < a || (b == a && std::signbit(b)), b_above = b > a || (b == a && !std::signbit(b));
  return (kMaximum ? b_above : b_below) ? b : a;
}

/// `.xorsign.abs`: the extreme of the magnitudes, with the sign of the product.
template <class F>
F with_product_sign(F magnitude, F a, F b) {
  return std::isnan(magnitude) ? magnitude
                               : std::copysign(magnitude, std::signbit(a) != std::signbit(b) ? F{-1} : F{1});
}

/// A 16-bit floating-point format.
struct SmallFloat {
  static constexpr uint16_t kNaN = 0x7fff;

  int fraction_bits;

  int bias() const { return (1 << (14 - fraction_bits)) - 1; }
  uint16_t infinity() const { return 0x7fff >> fraction_bits << fraction_bits; }
  uint16_t flush(uint16_t bits) const { return bits & infinity() ? bits : bits & 0x8000; }
  double widen(uint16_t bits) const;
  uint16_t narrow(double value, Rounding rounding = Rounding::nearest) const;
};

inline constexpr SmallFloat kHalf{10}, kBrainFloat{7};

constexpr bool is_small_float(ptx::Type type) { return type >= ptx::Type::f16 && type <= ptx::Type::bf16x2; }
constexpr bool is_pair(ptx::Type type) { return type == ptx::Type::f16x2 || type == ptx::Type::bf16x2; }
constexpr SmallFloat format_of(ptx::Type type) {
  return type == ptx::Type::f16 || type == ptx::Type::f16x2 ? kHalf : kBrainFloat;
}

/// a × b + c, rounded so that narrowing the result afterwards rounds as if only once. The product must be exact.
double fused_to_odd(double a, double b, double c);

/// In a `mul` that ptxas fuses into later additions, emits the saving of its factors.
void keep_factors(Builder& b, const std::vector<Slot>& sources, ptx::Type type);

/// For an `add` or `sub` that ptxas fuses, the three sources of the multiply-add that it becomes. `negate` emits a
/// negation.
std::vector<Slot> fused_sources(Builder& b, const std::vector<Slot>& sources, ptx::Type type,
                                const std::function<Slot(Slot)>& negate);

/// Emits the widening of the lower or upper 16-bit float of a slot to an f32.
Slot emit_widening(Builder& b, Slot from, ptx::Type type, bool upper, bool flushes);

}  // namespace warplab::emulator::ops
