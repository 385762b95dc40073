// Arithmetic on f16 and bf16, alone or in pairs: done in double precision, then rounded once.

#include <algorithm>

#include "grader/emulator/ops/float_rules.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using Function = double (*)(double, double, double);

struct Arithmetic {
  std::string_view opcode;
  size_t sources;
  Function function;
};

constexpr std::array<Arithmetic, 10> kArithmetic{{
    {"add", 2, [](double a, double b, double) { return fused_to_odd(a, 1, b); }},
    {"sub", 2, [](double a, double b, double) { return fused_to_odd(a, 1, -b); }},
    {"mul", 2, [](double a, double b, double) { return a * b; }},
    {"fma", 3, fused_to_odd},
    {"min", 2, [](double a, double b, double) { return extreme<double, false>(a, b); }},
    {"max", 2, [](double a, double b, double) { return extreme<double, true>(a, b); }},
    {"neg", 1, [](double a, double, double) { return -a; }},
    {"abs", 1, [](double a, double, double) { return std::abs(a); }},
    {"ex2", 1, [](double a, double, double) { return std::exp2(a); }},
    {"tanh", 1, [](double a, double, double) { return std::tanh(a); }},
}};

struct Mode {
  uint8_t arithmetic;
  ptx::Type type;
  bool flushes, saturates, rectifies, keeps_nan, multiplies_signs;
  uint8_t unused;
};

uint32_t calculate(uint32_t a, uint32_t b, uint32_t c, uint64_t packed_mode) {
  const auto mode = std::bit_cast<Mode>(packed_mode);
  const SmallFloat format = format_of(mode.type);
  uint32_t result = 0;
  for (int shift = 0; shift <= (is_pair(mode.type) ? 16 : 0); shift += 16) {
    const auto part = [&](uint32_t bits) {
      return format.widen(mode.flushes ? format.flush(bits >> shift) : bits >> shift);
    };
    const Function function = kArithmetic[mode.arithmetic].function;
    double value = mode.multiplies_signs
                       ? with_product_sign(function(std::abs(part(a)), std::abs(part(b)), 0), part(a), part(b))
                       : function(part(a), part(b), part(c));
    if (mode.keeps_nan && (std::isnan(part(a)) || std::isnan(part(b)))) value = NAN;
    if (mode.saturates) value = saturate(value);
    if (mode.rectifies && value <= 0) value = 0;
    // Whether a result is subnormal is decided before it is rounded to a subnormal's few bits: doubling keeps one more.
    if (mode.flushes && (format.narrow(2 * value) & 0x7fff) < 2 << format.fraction_bits)
      value = std::copysign(0.0, value);
    result |= uint32_t{format.narrow(value)} << shift;
  }
  return result;
}

uint32_t flip_signs(uint32_t a) { return a ^ 0x80008000; }

uint8_t find_arithmetic(std::string_view opcode) {
  const auto named = [&](const Arithmetic& arithmetic) { return arithmetic.opcode == opcode; };
  const auto* found = std::find_if(kArithmetic.begin(), kArithmetic.end(), named);
  Builder::require(found != kArithmetic.end());
  return found - kArithmetic.begin();
}

}  // namespace

void half_arithmetic(Builder& b) {
  const ptx::Type type = b.take_type();
  b.take_one_of({"rn", "approx"});
  Mode mode{.arithmetic = find_arithmetic(b.instruction().opcode),
            .type = type,
            .flushes = b.take("ftz"),
            .saturates = b.take("sat"),
            .rectifies = b.take("relu"),
            .keeps_nan = b.take("NaN"),
            .multiplies_signs = b.take("xorsign") && b.take("abs")};
  const size_t count = kArithmetic[mode.arithmetic].sources;
  Builder::require(is_small_float(type) && b.operand_count() == count + 1);
  std::vector<Slot> sources(3, b.constant(0, type));
  for (size_t i = 0; i < count; ++i) sources[i] = b.source(i + 1, type);
  keep_factors(b, sources, type);
  if (b.rewrite().fused_multiply >= 0) {
    sources = fused_sources(b, sources, type, [&](Slot slot) { return compute(b, kFast<flip_signs>, {slot}); });
    mode.arithmetic = find_arithmetic("fma");
  }
  sources.push_back(b.constant(std::bit_cast<uint64_t>(mode), ptx::Type::u64));
  apply_to(b, kSlow<calculate>, b.result(0, type), sources).work *= 4;
}

}  // namespace warplab::emulator::ops
