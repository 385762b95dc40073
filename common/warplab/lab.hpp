#pragma once

// The lab author's API: all that a cases.cpp includes besides its lab's header. docs/authoring.md is the guide.
// It is compiled on the user's machine, so it keeps to the lightest standard headers.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <exception>
#include <type_traits>

#include "abi.hpp"

namespace warplab {

class Case;

/// Each lab defines this: it makes the buffers, says what they must hold afterwards, and calls the function.
void make_case(Case& c);

/// A number of elements, or rows and columns, which lets reports say where in a matrix a result is wrong.
struct Shape {
  Shape(int64_t count) : cols(count) {}
  Shape(int64_t row_count, int64_t column_count) : rows(row_count), cols(column_count) {}

  int64_t rows = 1, cols;
};

/// So many more elements before element 0, and as many after the last.
struct Halo {
  int64_t elements = 0;
};

namespace detail {

struct Stopped {};

[[noreturn]] inline void stop(const abi::Grader& grader, const char* message) {
  grader.fail(grader.self, message);
  throw Stopped{};
}

template <class T>
constexpr abi::Element element_of() {
  static_assert(std::is_trivially_copyable_v<T>, "a buffer holds numbers or plain structs");
  if (std::is_same_v<T, float> || std::is_same_v<T, double>) return abi::Element::floating;
  if (!std::is_integral_v<T>) return abi::Element::bytes;
  return std::is_signed_v<T> ? abi::Element::signed_integer : abi::Element::unsigned_integer;
}

}  // namespace detail

/// The host's view of a buffer in device memory, with checked indices. Copies of it view the same elements.
template <class T>
class Buffer {
 public:
  /// Without the halo.
  int64_t size() const { return size_; }
  int64_t bytes() const { return size_ * static_cast<int64_t>(sizeof(T)); }

  T& operator[](int64_t index) const {
    if (index < -halo_ || index >= size_ + halo_) out_of_range(index);
    return first_[halo_ + index];
  }

  /// Every element, the halo included.
  T* begin() const { return first_; }
  T* end() const { return first_ + size_ + 2 * halo_; }

 private:
  friend class Case;

  [[noreturn]] void out_of_range(int64_t index) const {
    char message[160];
    snprintf(message, sizeof message, "index %lld is outside a buffer of %lld elements", static_cast<long long>(index),
             static_cast<long long>(size_));
    detail::stop(*grader_, message);
  }

  const abi::Grader* grader_ = nullptr;
  T* first_ = nullptr;
  int64_t size_ = 0, halo_ = 0;
  int32_t number_ = 0;
};

/// One call of the lab's function, with the parameters of one row of lab.toml's [cases].
class Case {
 public:
  explicit Case(const abi::Grader& grader) : grader_(grader), state_(grader.seed) {}

  int64_t parameter(const char* name) const {
    int64_t value = 0;
    if (!grader_.parameter(grader_.self, name, &value)) throw detail::Stopped{};
    return value;
  }

  /// Whether the call is made only to estimate its speed. Ask first, and only if speed does not depend on the values:
  /// when it is true, inputs made afterwards hold noise whatever you assign, so every loop over a buffer can be
  /// skipped.
  bool only_timed() { return grader_.only_timed(grader_.self); }

  /// Random over the whole range of T (floating-point values are finite). Assign to it for other values.
  /// The call must leave it as it is, unless expect() says otherwise.
  template <class T>
  Buffer<T> input(const char* name, Shape shape, Halo halo = {}) {
    return add<T>(name, shape, halo, abi::Start::random);
  }

  /// Starts as poison. Assign the expected values; the call must leave alone the elements that you do not assign.
  template <class T>
  Buffer<T> output(const char* name, Shape shape) {
    return expect(add<T>(name, shape, {}, abi::Start::poison));
  }

  /// An output that starts as zeros, for totals and histograms.
  template <class T>
  Buffer<T> zeroed_output(const char* name, Shape shape) {
    return expect(add<T>(name, shape, {}, abi::Start::zero));
  }

  /// For work in place: a copy of an input as it is now, to be changed into what it must hold after the call.
  template <class T>
  Buffer<T> expect(Buffer<T> buffer) {
    buffer.first_ = static_cast<T*>(checked(grader_.expect(grader_.self, buffer.number_)));
    return buffer;
  }

  /// Accepts |actual - expected| <= absolute + relative * |expected|. Without this, comparison is exact.
  template <class T>
  void tolerate(const Buffer<T>& output, double relative, double absolute) {
    static_assert(detail::element_of<T>() == abi::Element::floating, "only float and double can have a tolerance");
    grader_.tolerate(grader_.self, output.number_, relative, absolute);
  }

  /// The fewest bytes that any solution must load and write. The ideal_ quantities of lab.toml come from these.
  void job(int64_t load_bytes, int64_t write_bytes) { grader_.job(grader_.self, load_bytes, write_bytes); }

  /// The arguments of the call, as in `c.call<decltype(transpose)>(in, out, rows, cols)`.
  template <class Function, class... Arguments>
  void call(const Arguments&... arguments) {
    pass_all(static_cast<Function*>(nullptr), arguments...);
  }

  /// From `low` to `high`, both included.
  int64_t random_integer(int64_t low, int64_t high) {
    if (low > high) detail::stop(grader_, "random_integer needs low <= high");
    const uint64_t choices = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;
    const uint64_t bits = abi::next_random(state_);
    return static_cast<int64_t>(static_cast<uint64_t>(low) + (choices == 0 ? bits : bits % choices));
  }

  double random_real(double low, double high) {
    return low + (high - low) * (static_cast<double>(abi::next_random(state_) >> 11) * 0x1p-53);
  }

 private:
  static void* checked(void* memory) {
    if (memory == nullptr) throw detail::Stopped{};
    return memory;
  }

  template <class T>
  Buffer<T> add(const char* name, Shape shape, Halo halo, abi::Start start) {
    const abi::BufferSpec spec{name, detail::element_of<T>(), sizeof(T), shape.rows, shape.cols, halo.elements, start};
    Buffer<T> buffer;
    buffer.first_ = static_cast<T*>(checked(grader_.add_buffer(grader_.self, &spec)));
    buffer.grader_ = &grader_;
    buffer.size_ = shape.rows * shape.cols;
    buffer.halo_ = halo.elements;
    buffer.number_ = buffers_++;
    return buffer;
  }

  template <class Returned, class... Parameters, class... Arguments>
  void pass_all(Returned (*)(Parameters...), const Arguments&... arguments) {
    static_assert(std::is_void_v<Returned>, "a lab's function returns void: its results go in buffers");
    static_assert(sizeof...(Parameters) == sizeof...(Arguments), "give one argument for each of its parameters");
    (pass<Parameters>(arguments), ...);
  }

  template <class Parameter, class T>
  void pass(const Buffer<T>& buffer) {
    static_assert(std::is_convertible_v<T*, Parameter>, "the buffer's type is not the one that the function takes");
    grader_.argument(grader_.self, buffer.number_, 0);
  }

  template <class Parameter, class Number>
  void pass(const Number& number) {
    static_assert(std::is_arithmetic_v<Parameter> && sizeof(Parameter) <= 8, "a function takes buffers and numbers");
    const auto value = static_cast<Parameter>(number);
    if (std::is_integral_v<Parameter> && static_cast<Number>(value) != number) {
      detail::stop(grader_, "an argument does not fit the type of its parameter");
    }
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    grader_.argument(grader_.self, -1, bits);
  }

  const abi::Grader& grader_;
  uint64_t state_;
  int32_t buffers_ = 0;
};

}  // namespace warplab

extern "C" __attribute__((visibility("default"), used)) inline void warplab_make_case_1(
    const warplab::abi::Grader* grader) {
  try {
    warplab::Case c(*grader);
    warplab::make_case(c);
  } catch (const warplab::detail::Stopped&) {
    return;
  } catch (const std::exception& error) {
    grader->fail(grader->self, error.what());
  } catch (...) {
    grader->fail(grader->self, "make_case threw an exception");
  }
}
