#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "grader/emulator/builder.hpp"
#include "grader/emulator/warp.hpp"

// Makes a handler from a plain function of one lane's values, such as `float add(float, float)`. `bool` stands for a
// predicate. The loops are written so that the compiler turns them into vector instructions.

namespace warplab::emulator::ops {

/// How a lane holds a value of type T.
template <class T>
using Held = std::conditional_t<(sizeof(T) < 4), std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>, T>;

inline constexpr const std::array<Mask, kWarpSize>& kLaneBits = analysis::kLaneBitsAs<Mask>;

/// One operand's lanes.
template <class T>
struct Source {
  explicit Source(const std::byte* bytes) : lanes(reinterpret_cast<const Held<T>*>(bytes)) {}
  T operator[](int lane) const { return static_cast<T>(lanes[lane]); }
  const Held<T>* lanes;
};

template <>
struct Source<bool> {
  explicit Source(const std::byte* bytes) : mask(*reinterpret_cast<const Mask*>(bytes)) {}
  bool operator[](int lane) const { return (mask & kLaneBits[lane]) != 0; }
  Mask mask;
};

/// Copies the chosen lanes, of 4 or 8 bytes. Returns `next`, so that a handler can end with this call and need no
/// stack.
const Op* blend(uint32_t* to, const uint32_t* from, Mask lanes, const Op* next);
const Op* blend(uint64_t* to, const uint64_t* from, Mask lanes, const Op* next);

inline void set_predicate(Warp& warp, Slot slot, Mask value, Mask lanes) {
  Mask& predicate = warp.predicate(slot);
  predicate = (predicate & ~lanes) | (value & lanes);
}

/// The lanes for which `test(lane)` holds.
template <class Test>
[[gnu::always_inline]] inline Mask mask_of(Test test) {
  Mask bits = 0;
#ifdef __AVX2__
  using Eight [[gnu::vector_size(32)]] = float;
  alignas(32) std::array<Mask, kWarpSize> truths;
  for (int lane = 0; lane < kWarpSize; ++lane) truths[lane] = -static_cast<Mask>(test(lane));
  for (int lane = 0; lane < kWarpSize; lane += 8) {
    bits |= static_cast<Mask>(__builtin_ia32_movmskps256(*reinterpret_cast<const Eight*>(&truths[lane]))) << lane;
  }
#else
  for (int lane = 0; lane < kWarpSize; ++lane) bits |= kLaneBits[lane] & -static_cast<Mask>(test(lane));
#endif
  return bits;
}

/// Sets these lanes of a slot to `value(lane)`, which is called for all 32 and may read the same lane of the slot.
/// Returns `next`.
template <class R, class Value>
[[gnu::always_inline]] inline const Op* set_lanes(Warp& warp, Slot slot, Mask lanes, Value value,
                                                  const Op* next = nullptr) {
  if constexpr (std::is_same_v<R, bool>) {
    set_predicate(warp, slot, mask_of(value), lanes);
  } else {
    using Bits = std::conditional_t<sizeof(R) == 8, uint64_t, uint32_t>;
    Held<R>* const result = warp.lanes_of<Held<R>>(slot);
    Held<R>* const to = lanes == kAllLanes ? result : reinterpret_cast<Held<R>*>(warp.scratch());
#ifndef __clang__
#pragma GCC ivdep
#pragma GCC unroll 8
#endif
    for (int lane = 0; lane < kWarpSize; ++lane)
      to[lane] = static_cast<R>(value(lane));  // NOLINT(*-signed-char-misuse)
    if (lanes != kAllLanes)
      return blend(reinterpret_cast<Bits*>(result), reinterpret_cast<const Bits*>(to), lanes, next);
  }
  return next;
}

template <class T>
constexpr ptx::Type type_of() {
  using enum ptx::Type;
  if (std::is_same_v<T, bool>) return pred;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? f32 : f64;
  if (std::is_signed_v<T>) return sizeof(T) == 1 ? s8 : sizeof(T) == 2 ? s16 : sizeof(T) == 4 ? s32 : s64;
  return sizeof(T) == 1 ? u8 : sizeof(T) == 2 ? u16 : sizeof(T) == 4 ? u32 : u64;
}

template <auto kFunction, class Signature = decltype(+kFunction)>
struct Lanewise;

template <auto kFunction, class R, class... A>
struct Lanewise<kFunction, R (*)(A...)> {
  /// Computes all 32 lanes, so the function must be cheap and safe for any values.
  static const Op* vectorised(Warp& warp, const Op& op, Mask lanes) {
    if (lanes != kAllLanes && std::has_single_bit(lanes)) return one_by_one(warp, op, lanes);
    return with_sources(warp, op, std::index_sequence_for<A...>(), [&](Source<A>... sources) {
      return set_lanes<R>(
          warp, op.slots[0], lanes, [=](int lane) { return kFunction(sources[lane]...); }, &op + 1);
    });
  }

  /// Computes the active lanes, one by one.
  [[gnu::noinline]] static const Op* one_by_one(Warp& warp, const Op& op, Mask lanes) {
    with_sources(warp, op, std::index_sequence_for<A...>(), [&](Source<A>... sources) {
      for (const int lane : Lanes(lanes)) {
        const R value = kFunction(sources[lane]...);
        if constexpr (std::is_same_v<R, bool>) {
          set_predicate(warp, op.slots[0], -Mask{value}, Mask{1} << lane);
        } else {
          warp.lanes_of<Held<R>>(op.slots[0])[lane] = value;  // NOLINT(*-signed-char-misuse)
        }
      }
    });
    return &op + 1;
  }

  static constexpr std::array<ptx::Type, 1 + sizeof...(A)> kTypes{type_of<R>(), type_of<A>()...};

 private:
  template <size_t... kIndex, class Use>
  [[gnu::always_inline]] static auto with_sources(Warp& warp, const Op& op, std::index_sequence<kIndex...> /*indices*/,
                                                  Use use) {
    return use(Source<A>(warp.at(op.slots[1 + kIndex]))...);
  }
};

/// A handler with the types of its result and sources.
struct Operation {
  Handler handler = nullptr;
  std::span<const ptx::Type> types;
  uint16_t work = 1;
};

template <auto kFunction>
inline constexpr Operation kFast{Lanewise<kFunction>::vectorised, Lanewise<kFunction>::kTypes};

template <auto kFunction>
inline constexpr Operation kSlow{Lanewise<kFunction>::one_by_one, Lanewise<kFunction>::kTypes, 24};

template <class To, class From>
To cast(From a) {
  return static_cast<To>(a);  // NOLINT(*-signed-char-misuse): sign extension is the point.
}

/// Emits the operation on the instruction's own operands.
void apply(Builder& b, const Operation& operation);
/// Emits it on these slots.
Op& apply_to(Builder& b, const Operation& operation, Slot result, const std::vector<Slot>& sources);
/// Emits it on these slots, into a new one.
Slot compute(Builder& b, const Operation& operation, const std::vector<Slot>& sources);
/// The instruction's sources, as the operation takes them.
std::vector<Slot> sources_for(Builder& b, const Operation& operation);

/// Returns `choose(T{})` for the C++ type T of a 16, 32 or 64-bit integer type. Bit types are unsigned.
template <class Choose>
auto for_integer(ptx::Type type, Choose choose) {
  switch (type) {
    case ptx::Type::b16:
    case ptx::Type::u16: return choose(uint16_t{});
    case ptx::Type::s16: return choose(int16_t{});
    case ptx::Type::b32:
    case ptx::Type::u32: return choose(uint32_t{});
    case ptx::Type::s32: return choose(int32_t{});
    case ptx::Type::b64:
    case ptx::Type::u64: return choose(uint64_t{});
    case ptx::Type::s64: return choose(int64_t{});
    default: throw Unsupported{};
  }
}

/// The same where only the lane's size matters: T is uint32_t or uint64_t.
template <class Choose>
auto for_bits(ptx::Type type, Choose choose) {
  Builder::require(type != ptx::Type::pred);
  return size_of(type) == 8 ? choose(uint64_t{}) : choose(uint32_t{});
}

template <class Choose>
auto for_float(ptx::Type type, Choose choose) {
  Builder::require(type == ptx::Type::f32 || type == ptx::Type::f64);
  return type == ptx::Type::f32 ? choose(float{}) : choose(double{});
}

}  // namespace warplab::emulator::ops
