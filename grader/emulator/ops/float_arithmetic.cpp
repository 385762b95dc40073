// Arithmetic on f32 and f64. `.ftz` and `.sat` become ops of their own around the arithmetic.

#include "grader/emulator/ops/float_rules.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using ptx::Type;

template <class F>
F float_add(F a, F b) {
  return canonical(a + b);
}
template <class F>
F float_subtract(F a, F b) {
  return canonical(a - b);
}
template <class F>
F float_multiply(F a, F b) {
  return canonical(a * b);
}
template <class F>
F fused(F a, F b, F c) {
  return canonical(std::fma(a, b, c));
}
template <class F>
F float_divide(F a, F b) {
  return canonical(a / b);
}
template <class F>
F reciprocal(F a) {
  return canonical(1 / a);
}
template <class F>
F square_root(F a) {
  return canonical(std::sqrt(a));
}
template <class F>
F float_negate(F a) {
  return canonical(-a);
}
template <class F>
F float_magnitude(F a) {
  return canonical(std::abs(a));
}
template <class F>
F with_sign_of(F sign, F a) {
  return std::copysign(a, sign);
}

template <class F, bool kMaximum>
F extreme_or_nan(F a, F b) {
  return std::isnan(a) || std::isnan(b) ? canonical(a + b) : extreme<F, kMaximum>(a, b);
}

// The approximate instructions come out exact here, which is within the error that PTX allows them.
template <class F>
F reciprocal_root(F a) {
  return canonical(static_cast<F>(1 / std::sqrt(double{a})));
}
float sine(float a) { return canonical(std::sin(a)); }
float cosine(float a) { return canonical(std::cos(a)); }
float power_of_two(float a) { return canonical(std::exp2(a)); }
float logarithm(float a) { return canonical(std::log2(a)); }
float hyperbolic_tangent(float a) { return canonical(std::tanh(a)); }
float divide_quickly(float a, float b) {
  return canonical(std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b);
}

/// The `.approx.ftz.f64` forms read and write only the upper half of a double.
double upper_half(double a) {
  const auto upper = std::bit_cast<double>(std::bit_cast<uint64_t>(a) >> 32 << 32);
  return std::isnan(upper) ? std::bit_cast<double>(0x7fffffff00000000) : flush(upper);
}

template <class F>
bool is_of_class(F a, uint32_t classes) {
  const int kind = std::fpclassify(a);
  return classes & (kind == FP_NAN ? 1 : kind == FP_INFINITE ? 2 : kind == FP_SUBNORMAL ? 4 : 8);
}

template <class F>
Operation operation_for(Builder& b, bool approximate) {
  const std::string& opcode = b.instruction().opcode;
  if (opcode == "add") return kFast<float_add<F>>;
  if (opcode == "sub") return kFast<float_subtract<F>>;
  if (opcode == "mul") return kFast<float_multiply<F>>;
  if (opcode == "fma" || opcode == "mad") return kFast<fused<F>>;
  if (opcode == "div") return approximate && sizeof(F) == 4 ? kSlow<divide_quickly> : kFast<float_divide<F>>;
  if (opcode == "rcp") return kFast<reciprocal<F>>;
  if (opcode == "sqrt") return kFast<square_root<F>>;
  if (opcode == "rsqrt") return kFast<reciprocal_root<F>>;
  if (opcode == "neg") return kFast<float_negate<F>>;
  if (opcode == "abs") return kFast<float_magnitude<F>>;
  if (opcode == "copysign") return kFast<with_sign_of<F>>;
  if (opcode == "min") return b.take("NaN") ? kSlow<extreme_or_nan<F, false>> : kSlow<extreme<F, false>>;
  if (opcode == "max") return b.take("NaN") ? kSlow<extreme_or_nan<F, true>> : kSlow<extreme<F, true>>;
  Builder::require(sizeof(F) == 4);
  if (opcode == "sin") return kSlow<sine>;
  if (opcode == "cos") return kSlow<cosine>;
  if (opcode == "ex2") return kSlow<power_of_two>;
  if (opcode == "lg2") return kSlow<logarithm>;
  Builder::require(opcode == "tanh");
  return kSlow<hyperbolic_tangent>;
}

/// With `.ftz` the card flushes a result that is subnormal before it is rounded to a subnormal's few bits, even if that
/// rounding would bring it up to the least normal number.
float flush_if_tiny(float result, double precise) {
  constexpr float kScale = 0x1p64F;
  const bool tiny = std::abs(static_cast<float>(precise * kScale)) < std::numeric_limits<float>::min() * kScale;
  return tiny ? std::copysign(0.0F, result) : result;
}
float multiply_flushing(float a, float b) { return flush_if_tiny(float_multiply(a, b), double{a} * b); }
float divide_flushing(float a, float b) { return flush_if_tiny(float_divide(a, b), double{a} / b); }
float fused_flushing(float a, float b, float c) { return flush_if_tiny(fused(a, b, c), double{a} * b + c); }

Operation flushing_form(const Operation& operation) {
  if (operation.handler == kFast<float_multiply<float>>.handler) return kFast<multiply_flushing>;
  if (operation.handler == kFast<float_divide<float>>.handler) return kFast<divide_flushing>;
  return operation.handler == kFast<fused<float>>.handler ? kFast<fused_flushing> : operation;
}

template <class F>
void arithmetic(Builder& b) {
  constexpr Type kType = type_of<F>();
  const bool approximate = b.take("approx"), flushes = b.take("ftz"), saturates = b.take("sat");
  b.take("full");
  const Rounding rounding = take_rounding(b).value_or(Rounding::nearest);
  const Operation flushing = kType == Type::f32 ? kFast<flush<float>> : kSlow<upper_half>;

  Operation operation = operation_for<F>(b, approximate);
  std::vector<Slot> sources = sources_for(b, operation);
  if (flushes) {
    for (Slot& source : sources) source = compute(b, flushing, {source});
  }
  keep_factors(b, sources, kType);
  if (b.rewrite().fused_multiply >= 0) {
    sources = fused_sources(b, sources, kType, [&](Slot slot) { return compute(b, kFast<float_negate<F>>, {slot}); });
    operation = kFast<fused<F>>;
  }
  if (flushes) operation = flushing_form(operation);
  if (sources.size() == 2 && b.take("xorsign") && b.take("abs")) {
    const Slot first = compute(b, kFast<float_magnitude<F>>, {sources[0]}),
               second = compute(b, kFast<float_magnitude<F>>, {sources[1]});
    sources.insert(sources.begin(), compute(b, operation, {first, second}));
    operation = kSlow<with_product_sign<F>>;
  }

  const Slot result = b.result(0, kType);
  apply_rounded(b, operation, rounding, result, sources);
  if (flushes) apply_to(b, flushing, result, {result});
  if (saturates) apply_to(b, kFast<saturate<F>>, result, {result});
}

}  // namespace

void float_arithmetic(Builder& b) {
  for_float(b.take_type(), [&]<class F>(F) { arithmetic<F>(b); });
}

void classify(Builder& b) {
  static constexpr std::array<uint32_t, 6> kClasses{4 | 8, 2, 2 | 4 | 8, 1, 8, 4};
  const auto test = b.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!test) throw Unsupported{};
  const Type type = b.take_type();
  const Slot source = b.source(1, type);
  apply_to(b, for_float(type, []<class F>(F) { return kSlow<is_of_class<F>>; }), b.result(0, Type::pred),
           {source, b.constant(kClasses[*test], Type::u32)});
}

}  // namespace warplab::emulator::ops
