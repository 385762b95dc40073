#include <algorithm>
#include <limits>

#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using ptx::Type;

template <class T>
using Unsigned = std::make_unsigned_t<T>;
template <class T>
using Wider = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, int32_t, std::conditional_t<sizeof(T) == 4, int64_t, __int128_t>>,
    std::conditional_t<sizeof(T) == 2, uint32_t, std::conditional_t<sizeof(T) == 4, uint64_t, __uint128_t>>>;

// Wrapping arithmetic is the same for any sign, and the upper bits of a 16-bit lane are never read.
template <class U>
U add(U a, U b) {
  return a + b;
}
template <class U>
U subtract(U a, U b) {
  return a - b;
}
template <class U>
U negate(U a) {
  return -a;
}
template <class U>
U multiply(U a, U b) {
  return a * b;
}
template <class U>
U multiply_add(U a, U b, U c) {
  return a * b + c;
}
template <class T>
Wider<T> multiply_wide(T a, T b) {
  return static_cast<Wider<T>>(a) * b;
}
template <class T>
T multiply_high(T a, T b) {
  return static_cast<T>(multiply_wide(a, b) >> (8 * sizeof(T)));
}
template <class T>
T least(T a, T b) {
  return a < b ? a : b;
}
template <class T>
T greatest(T a, T b) {
  return a < b ? b : a;
}
template <class T>
T magnitude(T a) {
  return static_cast<T>(std::cmp_less(a, 0) ? -static_cast<Unsigned<T>>(a) : a);
}

template <class T, int kShift>
uint32_t multiply_24(T a, T b) {
  const auto low_24 = [](T x) { return static_cast<T>(static_cast<uint32_t>(x) << 8) >> 8; };
  return static_cast<uint32_t>(multiply_wide<T>(low_24(a), low_24(b)) >> kShift);
}

int32_t clamped_to_32_bits(int64_t value) {
  return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}
int32_t add_saturated(int32_t a, int32_t b) { return clamped_to_32_bits(int64_t{a} + b); }
int32_t subtract_saturated(int32_t a, int32_t b) { return clamped_to_32_bits(int64_t{a} - b); }

template <class U>
U add_with_carry(U a, U b, uint32_t carry) {
  return a + b + carry;
}
// The card subtracts by adding the complement, so after a subtraction the flag is set if there was no borrow.
template <class U>
U subtract_with_carry(U a, U b, uint32_t carry) {
  return add_with_carry<U>(a, ~b, carry);
}
template <class U>
uint32_t carry_out(U a, U b, uint32_t carry) {
  return carry ? a + b + 1 <= a : a + b < a;
}
template <class U>
uint32_t carry_out_of_difference(U a, U b, uint32_t carry) {
  return carry_out<U>(a, ~b, carry);
}

template <class T>
T divide(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? static_cast<T>(-static_cast<Unsigned<T>>(a)) : a / b;
}

template <class T>
T remainder(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 : a % b;
}

template <class T>
T add_difference(T a, T b, T c) {
  return static_cast<T>(static_cast<uint64_t>(c) + greatest(a, b) - static_cast<uint64_t>(least(a, b)));
}

/// `A` is the type of a's parts and `B` of b's bytes, of which it takes those from `kFirst` on.
template <class A, class B, int kFirst>
uint32_t dot(uint32_t a, uint32_t b, uint32_t sum) {
  for (size_t i = 0; i < 4 / sizeof(A); ++i) {
    sum += static_cast<A>(a >> (8 * sizeof(A) * i)) * static_cast<B>(b >> (8 * (kFirst + i)));
  }
  return sum;
}

/// result = a ± b, reading the carry flag if `with_carry` and setting it on `.cc`.
void emit_sum(Builder& b, Type type, bool subtracts, bool with_carry, Slot first, Slot second) {
  const bool sets_carry = b.take("cc");
  const Slot result = b.result(0, type);
  if (b.take("sat")) {
    Builder::require(type == Type::s32 && !with_carry && !sets_carry);
    apply_to(b, subtracts ? kFast<subtract_saturated> : kFast<add_saturated>, result, {first, second});
    return;
  }
  for_bits(type, [&]<class U>(U) {
    if (!with_carry && !sets_carry) {
      apply_to(b, subtracts ? kFast<subtract<U>> : kFast<add<U>>, result, {first, second});
      return;
    }
    const std::vector<Slot> sources{first, second, with_carry ? b.carry_flag() : b.constant(subtracts, Type::u32)};
    const Slot carry = compute(b, subtracts ? kSlow<carry_out_of_difference<U>> : kSlow<carry_out<U>>, sources);
    apply_to(b, subtracts ? kFast<subtract_with_carry<U>> : kFast<add_with_carry<U>>, result, sources);
    if (sets_carry) emit_move(b, b.carry_flag(), carry, Type::u32);
  });
}

Type take_integer_type(Builder& b) {
  const Type type = b.take_type();
  Builder::require(is_integer(type) && size_of(type) > 1);
  return type;
}

Operation product(Type type, std::string_view part, bool of_24_bits) {
  return for_integer(type, [&]<class T>(T) -> Operation {
    if constexpr (sizeof(T) == 4) {
      if (of_24_bits) return part == "lo" ? kFast<multiply_24<T, 0>> : kFast<multiply_24<T, 16>>;
    }
    if (part == "lo") return kFast<multiply<Unsigned<Held<T>>>>;
    if constexpr (sizeof(T) == 8) {
      Builder::require(part == "hi");
      return kSlow<multiply_high<T>>;
    } else {
      return part == "hi" ? kFast<multiply_high<T>> : kFast<multiply_wide<T>>;
    }
  });
}

}  // namespace

void integer_add(Builder& b) {
  const std::string& opcode = b.instruction().opcode;
  const Type type = take_integer_type(b);
  const Slot first = b.source(1, type), second = b.source(2, type);
  emit_sum(b, type, opcode.starts_with("sub"), opcode.ends_with('c'), first, second);
}

void integer_multiply(Builder& b) {
  const std::string& opcode = b.instruction().opcode;
  const Type type = take_integer_type(b);
  const std::string_view part = b.take("lo") ? "lo" : b.take("hi") ? "hi" : b.take("wide") ? "wide" : "";
  Builder::require(!part.empty());
  const Operation multiplication = product(type, part, opcode.ends_with("24"));
  if (opcode.starts_with("mul")) return apply(b, multiplication);
  if (opcode == "mad" && part == "lo" && !b.instruction().has("cc")) {
    return apply(b, for_bits(type, []<class U>(U) { return kFast<multiply_add<U>>; }));
  }
  const Type sum_type = part == "wide" ? multiplication.types[0] : type;
  const Slot first = b.source(1, type), second = b.source(2, type), addend = b.source(3, sum_type);
  emit_sum(b, sum_type, false, opcode == "madc", compute(b, multiplication, {first, second}), addend);
}

void integer_divide(Builder& b) {
  const bool quotient = b.instruction().opcode == "div";
  apply(b, for_integer(b.take_type(), [&]<class T>(T) { return quotient ? kSlow<divide<T>> : kSlow<remainder<T>>; }));
}

void integer_extreme(Builder& b) {
  const bool minimum = b.instruction().opcode == "min";
  const Type type = b.take_type();
  const Operation operation =
      for_integer(type, [&]<class T>(T) { return minimum ? kFast<least<T>> : kFast<greatest<T>>; });
  if (type != Type::s32 || !b.take("relu")) return apply(b, operation);
  const Slot extreme = compute(b, operation, sources_for(b, operation));
  apply_to(b, kFast<greatest<int32_t>>, b.result(0, type), {extreme, b.constant(0, type)});
}

void integer_sign(Builder& b) {
  const bool absolute = b.instruction().opcode == "abs";
  apply(b, for_integer(b.take_type(),
                       [&]<class T>(T) { return absolute ? kFast<magnitude<T>> : kFast<negate<Unsigned<Held<T>>>>; }));
}

void sum_of_differences(Builder& b) {
  apply(b, for_integer(b.take_type(), []<class T>(T) { return kSlow<add_difference<T>>; }));
}

void dot_product(Builder& b) {
  const bool first_signed = is_signed(b.take_type()), second_signed = is_signed(b.take_type());
  const auto with_second = [&]<class B>(B) -> Operation {
    if (b.instruction().opcode == "dp4a") return first_signed ? kSlow<dot<int8_t, B, 0>> : kSlow<dot<uint8_t, B, 0>>;
    if (b.take("lo")) return first_signed ? kSlow<dot<int16_t, B, 0>> : kSlow<dot<uint16_t, B, 0>>;
    Builder::require(b.take("hi"));
    return first_signed ? kSlow<dot<int16_t, B, 2>> : kSlow<dot<uint16_t, B, 2>>;
  };
  apply(b, second_signed ? with_second(int8_t{}) : with_second(uint8_t{}));
}

}  // namespace warplab::emulator::ops
