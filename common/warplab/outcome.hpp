#pragma once

// The part of the lab author's API that a checker uses. Include lab.hpp instead.

#include <stdarg.h>

#include "buffer.hpp"

namespace warplab {

/// One call of the lab's function, once it has returned.
class Outcome {
 public:
  explicit Outcome(const abi::Judge& judge) : judge_(judge) {}

  int64_t parameter(const char* name) const {
    int64_t value = 0;
    if (!judge_.parameter(judge_.self, name, &value)) throw detail::Stopped{};
    return value;
  }

  /// What the buffer of that name held before the call.
  template <class T>
  Buffer<const T> before(const char* name) const {
    return find<T>(name, abi::Moment::before);
  }

  /// What the submission left in it. These values can be anything, so test one before using it as an index.
  template <class T>
  Buffer<const T> after(const char* name) const {
    return find<T>(name, abi::Moment::after);
  }

  /// What make_case assigned to it.
  template <class T>
  Buffer<const T> expected(const char* name) const {
    return find<T>(name, abi::Moment::expected);
  }

  /// The result is wrong. The student reads the message, which is formatted as by printf.
  [[noreturn]] __attribute__((format(printf, 2, 3))) void reject(const char* format, ...) const {
    char message[1000];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    judge_.reject(judge_.self, message);
    throw detail::Stopped{};
  }

 private:
  template <class T>
  Buffer<const T> find(const char* name, abi::Moment moment) const {
    abi::BufferSpec spec = detail::spec_of<T>(name);
    const void* first = detail::checked(judge_.buffer(judge_.self, &spec, moment));
    return {{judge_.self, judge_.fail}, static_cast<const T*>(first), spec};
  }

  const abi::Judge& judge_;
};

}  // namespace warplab
