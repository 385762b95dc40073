#pragma once

#include <stdint.h>

// Compiled on the user's machine beside a lab's header, so it includes next to nothing and keeps to C++17.
namespace warplab::standin {

inline constexpr int kMaxArguments = 32;

/// Tells the supervisor that the last call has returned, and waits for the next one's arguments.
void await_call(uint64_t (&arguments)[kMaxArguments]);

template <class T>
T unpack(uint64_t bits) {
  static_assert(sizeof(T) <= sizeof(bits), "A lab's function takes only pointers and numbers.");
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

template <class... Parameters>
struct Caller {
  template <class Function, class... Unpacked>
  static void call(Function function, const uint64_t* /*rest*/, Unpacked... unpacked) {
    function(unpacked...);
  }
};

template <class First, class... Rest>
struct Caller<First, Rest...> {
  template <class Function, class... Unpacked>
  static void call(Function function, const uint64_t* rest, Unpacked... unpacked) {
    Caller<Rest...>::call(function, rest + 1, unpacked..., unpack<First>(*rest));
  }
};

/// Calls the function for as long as the supervisor asks.
template <class Result, class... Parameters>
[[noreturn]] void serve_calls(Result (*function)(Parameters...)) {
  static_assert(sizeof...(Parameters) <= kMaxArguments, "A lab's function takes at most 32 arguments.");
  for (;;) {
    uint64_t arguments[kMaxArguments] = {};
    await_call(arguments);
    Caller<Parameters...>::call(function, arguments);
  }
}

}  // namespace warplab::standin
