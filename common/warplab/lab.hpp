#pragma once

// The lab author's API: all that a cases.cpp includes besides its lab's header. docs/authoring.md is the guide.
// It is compiled on the user's machine, so it keeps to the lightest standard headers.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <exception>
#include <type_traits>

#include "buffer.hpp"
#include "outcome.hpp"

namespace warplab {

class Case;

/// Each lab defines this: it makes the buffers, says what they must hold afterwards, and calls the function.
void make_case(Case& c);

/// A lab whose answers are not unique defines this too. It runs once everything that is compared has come out right.
__attribute__((weak)) void check_case(Outcome& o);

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

  /// Like input(), but the function gets a pointer to host memory.
  template <class T>
  Buffer<T> host_input(const char* name, Shape shape) {
    return add<T>(name, shape, {}, abi::Start::random, abi::Place::host);
  }

  /// Like output(), but the function gets a pointer to host memory.
  template <class T>
  Buffer<T> host_output(const char* name, Shape shape) {
    return expect(add<T>(name, shape, {}, abi::Start::poison, abi::Place::host));
  }

  /// The value that the function must return, as a buffer of one element. Assign to that.
  template <class T>
  Buffer<T> returned(const char* name) {
    return expect(add<T>(name, 1, {}, abi::Start::zero, abi::Place::returned));
  }

  /// For work in place: a copy of an input as it is now, to be changed into what it must hold after the call.
  template <class T>
  Buffer<T> expect(Buffer<T> buffer) {
    buffer.first_ = static_cast<T*>(detail::checked(grader_.expect(grader_.self, buffer.number_)));
    return buffer;
  }

  /// Accepts |actual - expected| <= absolute + relative * |expected|. Without this, comparison is exact.
  template <class T>
  void tolerate(const Buffer<T>& output, double relative, double absolute) {
    static_assert(detail::element_of<T>() != abi::Element::bytes, "only numbers can have a tolerance");
    grader_.tolerate(grader_.self, output.number_, relative, absolute);
  }

  /// From element `first` on, the buffer may hold anything after the call. check_case can still judge it.
  template <class T>
  void ignore(const Buffer<T>& output, int64_t first = 0) {
    grader_.ignore(grader_.self, output.number_, first);
  }

  /// Shows the buffer in the report's page: grey, or in colour if its elements are vectors of three or four.
  template <class T>
  void picture(const Buffer<T>& buffer, double black = 0, double white = 255) {
    static_assert(detail::element_of<T>() != abi::Element::bytes,
                  "a picture is made of numbers or CUDA's vector types");
    grader_.picture(grader_.self, buffer.number_, black, white);
  }

  /// An image in the lab's data/ folder. A pixel is one to four bytes: unsigned char is grey, and uchar4 is RGBA.
  template <class Pixel = unsigned char>
  Buffer<const Pixel> image(const char* name) {
    static_assert(detail::element_of<Pixel>() == abi::Element::unsigned_integer &&
                      (sizeof(Pixel) == 1 || (detail::kIsVector<Pixel> && sizeof(Pixel) <= 4)),
                  "a pixel is unsigned char, uchar2, uchar3 or uchar4");
    return read<Pixel>(name, abi::Data::Kind::image, sizeof(Pixel));
  }

  /// A binary file in data/, as an array.
  template <class T = unsigned char>
  Buffer<const T> file(const char* name) {
    return read<T>(name, abi::Data::Kind::bytes, sizeof(T));
  }

  /// A text file in data/, as UTF-8 with plain line ends.
  const char* text(const char* name) { return read<char>(name, abi::Data::Kind::text, 1).begin(); }

  /// The fewest bytes that any solution must load and write. The ideal_ quantities of lab.toml come from these.
  void job(int64_t load_bytes, int64_t write_bytes) { grader_.job(grader_.self, load_bytes, write_bytes); }

  /// The arguments of the call, as in `c.call<decltype(transpose)>(in, out, rows, cols)`.
  template <class Function, class... Arguments>
  void call(const Arguments&... arguments) {
    pass_all(static_cast<Function*>(nullptr), arguments...);
  }

  /// From `low` to `high`, both included.
  int64_t random_integer(int64_t low, int64_t high) {
    if (low > high) complaints().stop("random_integer needs low <= high");
    const uint64_t choices = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;
    const uint64_t bits = abi::next_random(state_);
    return static_cast<int64_t>(static_cast<uint64_t>(low) + (choices == 0 ? bits : bits % choices));
  }

  double random_real(double low, double high) {
    return low + (high - low) * (static_cast<double>(abi::next_random(state_) >> 11) * 0x1p-53);
  }

 private:
  detail::Complaints complaints() const { return {grader_.self, grader_.fail}; }

  template <class T>
  Buffer<T> add(const char* name, Shape shape, Halo halo, abi::Start start, abi::Place place = abi::Place::device) {
    abi::BufferSpec spec = detail::spec_of<T>(name);
    spec.rows = shape.rows;
    spec.cols = shape.cols;
    spec.halo = halo.elements;
    spec.start = start;
    spec.place = place;
    return {complaints(), static_cast<T*>(detail::checked(grader_.add_buffer(grader_.self, &spec))), spec, buffers_++};
  }

  template <class T>
  Buffer<const T> read(const char* name, abi::Data::Kind kind, uint32_t element_size) {
    abi::Data data{kind, element_size, nullptr, 0, 0};
    if (!grader_.read(grader_.self, name, &data)) throw detail::Stopped{};
    abi::BufferSpec spec{};
    spec.rows = data.rows;
    spec.cols = data.cols;
    return {complaints(), reinterpret_cast<const T*>(data.bytes), spec};
  }

  template <class Returned, class... Parameters, class... Arguments>
  void pass_all(Returned (*)(Parameters...), const Arguments&... arguments) {
    static_assert(sizeof...(Parameters) == sizeof...(Arguments), "give one argument for each of its parameters");
    abi::BufferSpec returned{};
    if constexpr (!std::is_void_v<Returned>) returned = detail::spec_of<Returned>("");
    grader_.call(grader_.self, &returned);
    (pass<Parameters>(arguments), ...);
  }

  template <class Parameter, class T>
  void pass(const Buffer<T>& buffer) {
    static_assert(std::is_convertible_v<T*, Parameter>, "the buffer's type is not the one that the function takes");
    if (buffer.number_ < 0) complaints().stop("a file cannot be an argument: copy it into an input");
    grader_.argument(grader_.self, buffer.number_, 0);
  }

  template <class Parameter, class Value>
  void pass(const Value& given) {
    static_assert(!std::is_pointer_v<Parameter> && !std::is_reference_v<Parameter>,
                  "a function takes buffers, numbers and plain structs by value");
    const auto value = static_cast<Parameter>(given);
    if constexpr (std::is_integral_v<Parameter>) {
      if (static_cast<Value>(value) != given) complaints().stop("an argument does not fit the type of its parameter");
    }
    if constexpr (sizeof value <= sizeof(uint64_t)) {
      uint64_t bits = 0;
      memcpy(&bits, &value, sizeof value);
      grader_.argument(grader_.self, -1, bits);
    } else {
      char name[32];
      snprintf(name, sizeof name, "argument %d", buffers_);
      const Buffer<Parameter> copy = host_input<Parameter>(name, 1);
      copy[0] = value;
      grader_.argument(grader_.self, copy.number_, 0);
    }
  }

  const abi::Grader& grader_;
  uint64_t state_;
  int32_t buffers_ = 0;
};

namespace detail {

/// Nothing may throw into the grader.
template <class Work>
void run_guarded(Complaints complaints, Work work) {
  try {
    work();
  } catch (const Stopped&) {
    return;
  } catch (const std::exception& error) {
    complaints.fail(complaints.self, error.what());
  } catch (...) {
    complaints.fail(complaints.self, "it threw an exception");
  }
}

}  // namespace detail
}  // namespace warplab

extern "C" __attribute__((visibility("default"), used)) inline void warplab_make_case_1(
    const warplab::abi::Grader* grader) {
  warplab::Case c(*grader);
  warplab::detail::run_guarded({grader->self, grader->fail}, [&] { warplab::make_case(c); });
}

extern "C" __attribute__((visibility("default"), used)) inline bool warplab_check_case_1(
    const warplab::abi::Judge* judge) {
  if (&warplab::check_case == nullptr) return false;
  if (judge == nullptr) return true;
  warplab::Outcome o(*judge);
  warplab::detail::run_guarded({judge->self, judge->fail}, [&] { warplab::check_case(o); });
  return true;
}
