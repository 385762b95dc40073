#include "grader/emulator/ops/float_rules.hpp"

#include <algorithm>
#include <cfenv>

#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

// The inner handler reads and writes memory behind a call, so none of its arithmetic can move outside the mode.
const Op* run_rounded(Warp& warp, const Op& op, Mask lanes) {
  static constexpr std::array<int, 4> kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(kModes[op.index]);
  reinterpret_cast<Handler>(op.immediate)(warp, op, lanes);
  std::fesetround(FE_TONEAREST);
  return &op + 1;
}

float widen_part(uint32_t bits, uint32_t fraction_bits, bool upper, bool flushes) {
  const SmallFloat format{static_cast<int>(fraction_bits)};
  const auto part = static_cast<uint16_t>(upper ? bits >> 16 : bits);
  if (format.fraction_bits == kBrainFloat.fraction_bits && !flushes) return std::bit_cast<float>(uint32_t{part} << 16);
  return canonical(static_cast<float>(format.widen(flushes ? format.flush(part) : part)));
}

}  // namespace

std::optional<Rounding> take_rounding(Builder& b) {
  const auto mode = b.take_one_of({"rn", "rz", "rm", "rp"});
  return mode ? std::optional(static_cast<Rounding>(*mode)) : std::nullopt;
}

void apply_rounded(Builder& b, const Operation& operation, Rounding rounding, Slot result,
                   const std::vector<Slot>& sources) {
  Op& op = apply_to(b, operation, result, sources);
  if (rounding == Rounding::nearest) return;
  op.immediate = reinterpret_cast<int64_t>(std::exchange(op.run, run_rounded));
  op.index = static_cast<uint32_t>(rounding);
  op.work += 8;
}

double SmallFloat::widen(uint16_t bits) const {
  const int exponent = (bits & 0x7fff) >> fraction_bits, fraction = bits & ((1 << fraction_bits) - 1);
  const double sign = bits & 0x8000 ? -1 : 1;
  if ((bits & infinity()) == infinity()) return std::copysign(fraction ? NAN : INFINITY, sign);
  const int significand = exponent ? fraction + (1 << fraction_bits) : fraction;
  const auto scale = static_cast<uint64_t>(1023 + std::max(exponent, 1) - bias() - fraction_bits);
  return sign * significand * std::bit_cast<double>(scale << 52);
}

uint16_t SmallFloat::narrow(double value, Rounding rounding) const {
  if (std::isnan(value)) return kNaN;
  const uint16_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value)) return sign | infinity();
  const bool outward = rounding == (sign ? Rounding::down : Rounding::up);
  const int exponent = std::max(static_cast<int>(std::bit_cast<uint64_t>(value) >> 52 & 0x7ff) - 1023, 1 - bias());
  if (exponent > bias()) return sign | (infinity() - (rounding == Rounding::nearest || outward ? 0 : 1));
  const double steps = std::abs(value) * std::bit_cast<double>(uint64_t(1023 + fraction_bits - exponent) << 52);
  const double whole = rounding == Rounding::nearest ? std::nearbyint(steps)
                       : outward                     ? std::ceil(steps)
                                                     : std::floor(steps);
  // A carry out of the fraction lands in the exponent, and from the largest exponent makes infinity.
  return sign | (((exponent + bias() - 1) << fraction_bits) + static_cast<int>(whole));
}

double fused_to_odd(double a, double b, double c) {
  const double product = a * b, sum = product + c;
  if (!std::isfinite(sum)) return sum;
  const double from_c = sum - product, error = (product - (sum - from_c)) + (c - from_c);
  const bool odd = std::bit_cast<uint64_t>(sum) & 1;
  return error == 0 || odd ? sum : std::nextafter(sum, error * INFINITY);
}

void keep_factors(Builder& b, const std::vector<Slot>& sources, ptx::Type type) {
  const std::span<const Slot> factors = b.factors_of(b.position(), type);
  for (size_t i = 0; i < factors.size(); ++i) emit_move(b, factors[i], sources.at(i), type);
}

std::vector<Slot> fused_sources(Builder& b, const std::vector<Slot>& sources, ptx::Type type,
                                const std::function<Slot(Slot)>& negate) {
  const std::span<const Slot> factors = b.factors_of(b.rewrite().fused_multiply, type);
  const bool product_first = b.rewrite().fused_operand == 1, subtracts = b.instruction().opcode == "sub";
  std::vector<Slot> fused{factors[0], factors[1], sources[product_first ? 1 : 0]};
  if (b.rewrite().fused_negated != (subtracts && !product_first)) fused[0] = negate(fused[0]);
  if (subtracts && product_first) fused[2] = negate(fused[2]);
  return fused;
}

Slot emit_widening(Builder& b, Slot from, ptx::Type type, bool upper, bool flushes) {
  return compute(b, kSlow<widen_part>,
                 {from, b.constant(format_of(type).fraction_bits, ptx::Type::u32), b.constant(upper, ptx::Type::pred),
                  b.constant(flushes, ptx::Type::pred)});
}

}  // namespace warplab::emulator::ops
