#include <algorithm>
#include <bit>
#include <functional>

#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using ptx::Type;

template <class T>
constexpr uint32_t kBits = 8 * sizeof(T);
constexpr uint32_t kNotFound = ~uint32_t{0};

template <class U, class Combine>
U combine(U a, U b) {
  return Combine()(a, b);
}
template <class T>
T is_zero(T a) {
  return a == 0;
}

template <class Combine>
const Op* combine_predicates(Warp& warp, const Op& op, Mask lanes) {
  set_predicate(warp, op.slots[0], Combine()(warp.predicate(op.slots[1]), warp.predicate(op.slots[2])), lanes);
  return &op + 1;
}

template <class Combine>
void emit_combination(Builder& b, Type type, Slot result, Slot first, Slot second) {
  if (type == Type::pred) {
    b.emit(combine_predicates<Combine>, {result}, {first, second}, Effect::none);
  } else {
    apply_to(b, for_bits(type, []<class U>(U) { return kFast<combine<U, Combine>>; }), result, {first, second});
  }
}

uint32_t look_up(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  uint32_t result = 0;
  for (int row = 0; row < 8; ++row) {
    result |= -((table >> row) & 1) & (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

template <class U>
U shift_left(U a, uint32_t by) {
  const U kept = -static_cast<U>(by < kBits<U>);
  return kept & (a << by % kBits<U>);
}

template <class T>
T shift_right(T a, uint32_t by) {
  const T shifted = static_cast<T>(a >> (by < kBits<T> ? by : kBits<T> - 1));
  return std::is_signed_v<T> || by < kBits<T> ? shifted : 0;
}

/// Nearly every shift is by a constant, which any vector unit can do.
template <class T, bool kLeft>
const Op* shift_by_constant(Warp& warp, const Op& op, Mask lanes) {
  const Source<T> a(warp.at(op.slots[1]));
  const auto by = static_cast<int>(op.immediate);
  return set_lanes<T>(
      warp, op.slots[0], lanes, [=](int lane) { return kLeft ? a[lane] << by : a[lane] >> by; }, &op + 1);
}

template <bool kLeft, bool kClamp>
uint32_t funnel(uint32_t low, uint32_t high, uint32_t by) {
  const uint64_t both = uint64_t{high} << 32 | low;
  by = kClamp ? std::min(by, 32U) : by % 32;
  return static_cast<uint32_t>(kLeft ? both << by >> 32 : both >> by);
}

template <class U>
uint32_t ones(U a) {
  return std::popcount(a);
}
template <class U>
uint32_t leading_zeros(U a) {
  return std::countl_zero(a);
}

template <class U>
U reversed(U a) {
  U result = 0;
  for (uint32_t i = 0; i < kBits<U>; ++i) result |= ((a >> i) & 1) << (kBits<U> - 1 - i);
  return result;
}

template <class T, bool kAsShift>
uint32_t highest_bit(T a) {
  const auto bits = static_cast<std::make_unsigned_t<T>>(std::cmp_less(a, 0) ? ~a : a);
  if (bits == 0) return kNotFound;
  return kAsShift ? std::countl_zero(bits) : kBits<T> - 1 - std::countl_zero(bits);
}

template <class U>
U low_bits(uint32_t count) {
  return shift_left<U>(1, count) - 1;
}

/// The manual says that only the low byte of a position or a length counts. For 64 bits, the card reads it all.
template <class T>
uint32_t field_count(uint32_t count) {
  return sizeof(T) == 8 ? std::min(count, 0xffU) : count & 0xff;
}

template <class T>
T extract(T a, uint32_t position, uint32_t length) {
  using U = std::make_unsigned_t<Held<T>>;
  position = field_count<T>(position);
  length = field_count<T>(length);
  if (length == 0) return 0;
  const U field = static_cast<U>(shift_right(a, position)) & low_bits<U>(length);
  const bool negative = std::is_signed_v<T> && (shift_right(a, position + length - 1) & 1);
  return static_cast<T>(negative ? field | ~low_bits<U>(length) : field);
}

template <class U>
U insert(U field, U into, uint32_t position, uint32_t length) {
  const U mask = shift_left(low_bits<U>(field_count<U>(length)), field_count<U>(position));
  return (into & ~mask) | (shift_left(field, field_count<U>(position)) & mask);
}

template <bool kClamp>
uint32_t bit_mask(uint32_t position, uint32_t length) {
  return shift_left(low_bits<uint32_t>(kClamp ? length : length % 32), kClamp ? position : position % 32);
}

template <class T, bool kClamp>
T extend_from(T a, uint32_t length) {
  return extract<T>(a, 0, kClamp ? std::min(length, 32U) : length % 32);
}

uint32_t nth_set_bit(uint32_t mask, uint32_t base, int32_t offset) {
  if (offset == 0) return base < 32 && has_lane(mask, static_cast<int>(base)) ? base : kNotFound;
  int64_t wanted = std::abs(int64_t{offset});
  const int step = offset > 0 ? 1 : -1;
  for (uint32_t bit = base; bit < 32; bit += step) {
    if (has_lane(mask, static_cast<int>(bit)) && --wanted == 0) return bit;
  }
  return kNotFound;
}

uint32_t permute(uint32_t a, uint32_t b, uint32_t selectors) {
  const uint64_t bytes = uint64_t{b} << 32 | a;
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    const uint32_t byte = (bytes >> (8 * (selectors & 7))) & 0xff;
    result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << (8 * i);
  }
  return result;
}

/// The named modes of `prmt` choose among four fixed sets of selectors.
uint32_t mode_selectors(uint32_t choice, uint64_t table) { return (table >> (16 * (choice % 4))) & 0xffff; }

}  // namespace

Slot emit_negation(Builder& b, Slot predicate) {
  const Slot result = b.temporary(Type::pred);
  emit_combination<std::bit_xor<>>(b, Type::pred, result, predicate, b.constant(1, Type::pred));
  return result;
}

void bitwise(Builder& b) {
  const std::string& opcode = b.instruction().opcode;
  const Type type = b.take_type();
  if (opcode == "cnot") return apply(b, for_integer(type, []<class T>(T) { return kSlow<is_zero<T>>; }));
  const Slot first = b.source(1, type), second = opcode == "not" ? b.constant(~uint64_t{0}, type) : b.source(2, type);
  const Slot result = b.result(0, type);
  if (opcode == "and") return emit_combination<std::bit_and<>>(b, type, result, first, second);
  if (opcode == "or") return emit_combination<std::bit_or<>>(b, type, result, first, second);
  emit_combination<std::bit_xor<>>(b, type, result, first, second);
}

void lookup_table(Builder& b) {
  Builder::require(b.take("b32"));
  apply(b, kFast<look_up>);
}

void shift(Builder& b) {
  const bool left = b.instruction().opcode == "shl";
  const Type type = b.take_type();
  const ptx::Operand& by = b.operand(2);
  for_integer(type, [&]<class T>(T) {
    using U = std::make_unsigned_t<Held<T>>;
    if (by.kind != ptx::Operand::Kind::integer || static_cast<uint64_t>(by.value) >= kBits<T>) {
      return apply(b, left ? kFast<shift_left<U>> : kFast<shift_right<T>>);
    }
    const Slot source = b.source(1, type);
    b.emit(left ? shift_by_constant<U, true> : shift_by_constant<T, false>, {b.result(0, type)}, {source}, Effect::none)
        .immediate = by.value;
  });
}

void funnel_shift(Builder& b) {
  const bool left = b.take("l"), clamp = b.take("clamp");
  Builder::require((left || b.take("r")) && (clamp || b.take("wrap")) && b.take("b32"));
  if (left) return apply(b, clamp ? kFast<funnel<true, true>> : kFast<funnel<true, false>>);
  apply(b, clamp ? kFast<funnel<false, true>> : kFast<funnel<false, false>>);
}

void count_bits(Builder& b) {
  const std::string& opcode = b.instruction().opcode;
  const Type type = b.take_type();
  if (opcode == "bfind") {
    const bool as_shift = b.take("shiftamt");
    return apply(b, for_integer(type, [&]<class T>(T) {
                   return as_shift ? kSlow<highest_bit<T, true>> : kSlow<highest_bit<T, false>>;
                 }));
  }
  apply(b, for_bits(type, [&]<class U>(U) {
          return opcode == "popc" ? kSlow<ones<U>> : opcode == "clz" ? kSlow<leading_zeros<U>> : kSlow<reversed<U>>;
        }));
}

void bit_field(Builder& b) {
  const std::string& opcode = b.instruction().opcode;
  const Type type = b.take_type();
  if (opcode == "bfe") return apply(b, for_integer(type, []<class T>(T) { return kSlow<extract<T>>; }));
  if (opcode == "bfi") return apply(b, for_bits(type, []<class U>(U) { return kFast<insert<U>>; }));
  if (opcode == "fns") return apply(b, kSlow<nth_set_bit>);
  const bool clamp = b.take("clamp");
  Builder::require(clamp || b.take("wrap"));
  if (opcode == "bmsk") return apply(b, clamp ? kSlow<bit_mask<true>> : kSlow<bit_mask<false>>);
  if (is_signed(type)) return apply(b, clamp ? kSlow<extend_from<int32_t, true>> : kSlow<extend_from<int32_t, false>>);
  apply(b, clamp ? kSlow<extend_from<uint32_t, true>> : kSlow<extend_from<uint32_t, false>>);
}

void permute_bytes(Builder& b) {
  static constexpr std::array<uint64_t, 6> kModes{0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
                                                  0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  Builder::require(b.take("b32"));
  std::vector<Slot> sources = sources_for(b, kSlow<permute>);
  if (const auto mode = b.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})) {
    sources[2] = compute(b, kSlow<mode_selectors>, {sources[2], b.constant(kModes[*mode], Type::u64)});
  }
  apply_to(b, kSlow<permute>, b.result(0, Type::b32), sources);
}

}  // namespace warplab::emulator::ops
