#include <algorithm>

#include "grader/emulator/ops/float_rules.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using ptx::Type;

template <class Choose>
auto for_any_integer(Type type, Choose choose) {
  if (type == Type::u8) return choose(uint8_t{});
  return type == Type::s8 ? choose(int8_t{}) : for_integer(type, choose);
}

float to_single(double a) { return static_cast<float>(a); }
float same_single(float a) { return canonical(a); }

/// `Wide` is int64_t or uint64_t.
template <class To, class Wide>
To clamp_integer(Wide a) {
  using Limits = std::numeric_limits<To>;
  if (std::cmp_less(a, +Limits::min())) return Limits::min();
  return std::cmp_greater(a, +Limits::max()) ? Limits::max() : static_cast<To>(a);
}

// A long double holds any 64-bit integer, so this rounds once, in the CPU's current mode.
template <class F, class Wide>
F round_integer(Wide a) {
  return static_cast<F>(static_cast<long double>(a));
}

/// Rounded to odd, so that narrowing it further rounds as if only once.
template <class Wide>
double integer_to_odd(Wide a) {
  return fused_to_odd(static_cast<double>(a >> 32), 0x1p32, static_cast<double>(a & 0xffffffff));
}

template <class F, Rounding kRounding>
F to_whole(F a) {
  if (kRounding == Rounding::nearest) return canonical(std::nearbyint(a));
  return canonical(kRounding == Rounding::toward_zero ? std::trunc(a)
                   : kRounding == Rounding::down      ? std::floor(a)
                                                      : std::ceil(a));
}

template <class To, class F>
To clamp_whole(F a) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(a))
    return sizeof(To) == 8 || sizeof(F) == 8 ? static_cast<To>(uint64_t{1} << (8 * sizeof(To) - 1)) : 0;
  if (a <= static_cast<F>(Limits::min())) return Limits::min();
  return a >= static_cast<F>(Limits::max()) ? Limits::max() : static_cast<To>(a);
}

uint32_t to_small(double a, uint32_t fraction_bits, uint32_t rounding, bool rectifies, bool stays_finite) {
  const SmallFloat format{static_cast<int>(fraction_bits)};
  const uint16_t bits = format.narrow(rectifies && a <= 0 ? 0 : a, static_cast<Rounding>(rounding));
  return stays_finite && (bits & 0x7fff) == format.infinity() ? bits - 1 : bits;
}

/// Only from a double does a NaN keep its sign and the top of its payload.
uint32_t keep_payload(uint32_t narrowed, double a, uint32_t fraction_bits) {
  if (!std::isnan(a)) return narrowed;
  const auto bits = std::bit_cast<uint64_t>(a) | uint64_t{1} << 51;
  return (bits >> 48 & 0x8000) | (bits >> (52 - fraction_bits) & 0x7fff);
}

uint32_t join_halves(uint32_t upper, uint32_t lower) { return upper << 16 | lower; }

// These round to 10 bits of fraction: ties away from zero, then ties to even or toward zero.
constexpr uint32_t kTensorBits = 0xffffe000;
uint32_t to_tensor_float(uint32_t bits) {
  const bool finite = (bits & 0x7f800000) != 0x7f800000;
  return (finite ? bits + 0x1000 : bits) & kTensorBits;
}
template <bool kNearest>
uint32_t round_to_tensor_float(float a) {
  const auto bits = std::bit_cast<uint32_t>(canonical(a));
  return (kNearest && !std::isnan(a) ? bits + 0xfff + (bits >> 13 & 1) : bits) & kTensorBits;
}

/// Shifts `rest` up to make room for `a` and then `b`, each clamped to this many bits.
uint32_t pack_clamped(int32_t a, int32_t b, uint32_t rest, uint32_t bits, bool is_signed) {
  const int32_t least = is_signed ? -(1 << (bits - 1)) : 0, most = least + (1 << bits) - 1;
  const auto field = [=](int32_t value) {
    return static_cast<uint32_t>(std::clamp(value, least, most)) & ((1U << bits) - 1);
  };
  return static_cast<uint32_t>(uint64_t{rest} << 2 * bits) | field(a) << bits | field(b);
}

void convert_and_pack(Builder& b) {
  const std::optional<size_t> type = b.take_one_of({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  if (!type || !b.take("sat") || !b.take("s32")) throw Unsupported{};
  const Slot rest = b.take("b32") ? b.source(3, Type::u32) : b.constant(0, Type::u32);
  const std::vector<Slot> sources{b.source(1, Type::s32), b.source(2, Type::s32), rest,
                                  b.constant(uint64_t{2} << *type / 2, Type::u32), b.constant(*type % 2, Type::pred)};
  apply_to(b, kSlow<pack_clamped>, b.result(0, Type::u32), sources);
}

class Conversion {
 public:
  explicit Conversion(Builder& b) : b_(b), to_(b.take_type()), from_(b.take_type()) {}

  void emit() {
    if (is_integer(from_) && is_integer(to_)) return between_integers();
    if (to_ == Type::tf32) {
      Builder::require(from_ == Type::f32);
      if (b_.take("rna")) return apply(b_, kFast<to_tensor_float>);
      return apply(b_, rounding_ == Rounding::nearest ? kSlow<round_to_tensor_float<true>>
                                                      : kSlow<round_to_tensor_float<false>>);
    }
    if (is_small_float(to_)) return to_small_float();
    if (is_integer(from_)) return from_integer();
    const Slot value = float_source(1);
    const Type type = working_type();
    if (is_integer(to_)) {
      const Operation operation = for_any_integer(to_, [&]<class To>(To) {
        return type == Type::f32 ? kSlow<clamp_whole<To, float>> : kSlow<clamp_whole<To, double>>;
      });
      apply_to(b_, operation, b_.result(0, to_), {value});
      return;
    }
    Operation operation = to_ == Type::f64 ? kFast<cast<double, double>> : kFast<same_single>;
    if (to_ != type) operation = to_ == Type::f64 ? kFast<cast<double, float>> : kFast<to_single>;
    if (is_small_float(from_) && to_ == Type::f32) operation = kFast<cast<uint32_t, uint32_t>>;
    finish_float(operation, value);
  }

 private:
  Type working_type() const { return from_ == Type::f64 ? Type::f64 : Type::f32; }

  /// The source as an int64_t or uint64_t.
  Slot wide_source() {
    const Operation operation = for_any_integer(from_, []<class From>(From) { return kFast<cast<uint64_t, From>>; });
    return compute(b_, operation, {b_.source(1, from_)});
  }

  /// The source in the working type, flushed and rounded to a whole number if that is asked for.
  Slot float_source(size_t operand) {
    Builder::require(!is_pair(from_) && from_ != Type::tf32 && from_ != Type::pred);
    Slot value = b_.source(operand, from_);
    if (is_small_float(from_)) value = emit_widening(b_, value, from_, false, false);
    if (flushes_ && from_ == Type::f32 && to_ != Type::f16) value = compute(b_, kFast<flush<float>>, {value});
    if (!whole_) return value;
    const Operation operation = for_float(working_type(), [&]<class F>(F) {
      using enum Rounding;
      return std::array{kSlow<to_whole<F, nearest>>, kSlow<to_whole<F, toward_zero>>, kSlow<to_whole<F, down>>,
                        kSlow<to_whole<F, up>>}[*whole_];
    });
    return compute(b_, operation, {value});
  }

  void between_integers() {
    if (saturates_) {
      const Operation operation = for_any_integer(to_, [&]<class To>(To) {
        return is_signed(from_) ? kSlow<clamp_integer<To, int64_t>> : kSlow<clamp_integer<To, uint64_t>>;
      });
      const Slot wide = wide_source();
      apply_to(b_, operation, b_.result(0, to_), {wide});
      return;
    }
    const Operation operation = for_any_integer(from_, [&]<class From>(From) {
      return for_any_integer(to_, []<class To>(To) {
        return kFast<cast<std::conditional_t<sizeof(To) < 4, To, std::make_unsigned_t<To>>, From>>;
      });
    });
    const Slot source = b_.source(1, from_);
    apply_to(b_, operation, b_.result(0, to_), {source});
  }

  void from_integer() {
    for_float(to_, [&]<class F>(F) {
      if (rounding_ == Rounding::nearest && (from_ == Type::s32 || from_ == Type::u32)) {
        return finish_float(is_signed(from_) ? kFast<cast<F, int32_t>> : kFast<cast<F, uint32_t>>, b_.source(1, from_));
      }
      finish_float(is_signed(from_) ? kSlow<round_integer<F, int64_t>> : kSlow<round_integer<F, uint64_t>>,
                   wide_source());
    });
  }

  void finish_float(const Operation& operation, Slot source) {
    const Slot result = b_.result(0, to_);
    apply_rounded(b_, operation, rounding_, result, {source});
    if (flushes_ && to_ == Type::f32) apply_to(b_, kFast<flush<float>>, result, {result});
    if (saturates_) apply_to(b_, for_float(to_, []<class F>(F) { return kFast<saturate<F>>; }), result, {result});
  }

  void to_small_float() {
    const bool rectifies = b_.take("relu"), stays_finite = b_.take("satfinite");
    const auto narrowed = [&](size_t operand) {
      Slot value = is_integer(from_) ? wide_source() : float_source(operand);
      if (is_integer(from_)) {
        value =
            compute(b_, is_signed(from_) ? kSlow<integer_to_odd<int64_t>> : kSlow<integer_to_odd<uint64_t>>, {value});
      } else if (from_ != Type::f64) {
        value = compute(b_, kFast<cast<double, float>>, {value});
      }
      if (saturates_) value = compute(b_, kFast<saturate<double>>, {value});
      const Slot fraction_bits = b_.constant(format_of(to_).fraction_bits, Type::u32);
      const Slot small = compute(b_, kSlow<to_small>,
                                 {value, fraction_bits, b_.constant(static_cast<uint32_t>(rounding_), Type::u32),
                                  b_.constant(rectifies, Type::pred), b_.constant(stays_finite, Type::pred)});
      return from_ == Type::f64 ? compute(b_, kSlow<keep_payload>, {small, value, fraction_bits}) : small;
    };
    const Slot upper = is_pair(to_) ? narrowed(1) : b_.constant(0, Type::u32), lower = narrowed(is_pair(to_) ? 2 : 1);
    apply_to(b_, kFast<join_halves>, b_.result(0, to_), {upper, lower});
  }

  Builder& b_;
  const Type to_, from_;
  const bool flushes_ = b_.take("ftz"), saturates_ = b_.take("sat");
  const Rounding rounding_ = take_rounding(b_).value_or(Rounding::nearest);
  const std::optional<size_t> whole_ = b_.take_one_of({"rni", "rzi", "rmi", "rpi"});
};

}  // namespace

void convert(Builder& b) {
  if (b.take("pack")) return convert_and_pack(b);
  Conversion(b).emit();
}

}  // namespace warplab::emulator::ops
