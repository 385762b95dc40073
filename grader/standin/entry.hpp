#pragma once

#include <stdint.h>

// Compiled on the user's machine beside a lab's header, so it includes next to nothing and keeps to C++17.
namespace warplab::standin {

inline constexpr int kMaxArguments = 32;

/// Tells the supervisor that the last call has returned, and waits for the next one's arguments. Returns the place for
/// that call's result.
void* await_call(uint64_t (&arguments)[kMaxArguments]);

template <class T>
inline constexpr bool kIsVoid = false;
template <>
inline constexpr bool kIsVoid<void> = true;

template <class T>
T unpack(uint64_t bits) {
  T value;
  // A struct that is too large for the word comes by its address.
  __builtin_memcpy(static_cast<void*>(&value), sizeof(T) <= sizeof(bits) ? &bits : reinterpret_cast<void*>(bits),
                   sizeof(T));
  return value;
}

template <class... Parameters>
struct Caller {
  template <class Function, class... Unpacked>
  static auto call(Function function, const uint64_t* /*rest*/, Unpacked... unpacked) {
    return function(unpacked...);
  }
};

template <class First, class... Rest>
struct Caller<First, Rest...> {
  template <class Function, class... Unpacked>
  static auto call(Function function, const uint64_t* rest, Unpacked... unpacked) {
    return Caller<Rest...>::call(function, rest + 1, unpacked..., unpack<First>(*rest));
  }
};

/// Calls the function for as long as the supervisor asks.
template <class Result, class... Parameters>
[[noreturn]] void serve_calls(Result (*function)(Parameters...)) {
  static_assert(sizeof...(Parameters) <= kMaxArguments, "A lab's function takes at most 32 arguments.");
  for (;;) {
    uint64_t arguments[kMaxArguments] = {};
    [[maybe_unused]] void* const place = await_call(arguments);
    if constexpr (kIsVoid<Result>) {
      Caller<Parameters...>::call(function, arguments);
    } else {
      const Result result = Caller<Parameters...>::call(function, arguments);
      if (place != nullptr) __builtin_memcpy(place, &result, sizeof(Result));
    }
  }
}

}  // namespace warplab::standin
