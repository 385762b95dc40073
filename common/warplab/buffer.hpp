#pragma once

// The part of the lab author's API that is about buffers and their elements. Include lab.hpp instead.

#include <stdint.h>
#include <stdio.h>

#include <type_traits>

#include "abi.hpp"

// CUDA's own types are only named here, so that a lab which uses none need not wait for their headers.
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;
#define WARPLAB_VECTORS(each)                                                                                \
  each(char) each(uchar) each(short) each(ushort) each(int) each(uint) each(long) each(ulong) each(longlong) \
      each(ulonglong) each(float) each(double)
#define WARPLAB_DECLARE(name) \
  struct name##1;             \
  struct name##2;             \
  struct name##3;             \
  struct name##4;
WARPLAB_VECTORS(WARPLAB_DECLARE)
#undef WARPLAB_DECLARE

namespace warplab::detail {

template <class T, class... Choices>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Choices> || ...);

#define WARPLAB_LIST(name) ::name##1, ::name##2, ::name##3, ::name##4,
template <class T>
inline constexpr bool kIsVector = kIsOneOf<T, WARPLAB_VECTORS(WARPLAB_LIST)::__half2, ::__nv_bfloat162>;
#undef WARPLAB_LIST
#undef WARPLAB_VECTORS

}  // namespace warplab::detail
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)

namespace warplab {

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

/// Where to complain of a mistake in the lab.
struct Complaints {
  void* self = nullptr;
  void (*fail)(void* self, const char* message) = nullptr;

  [[noreturn]] void stop(const char* message) const {
    fail(self, message);
    throw Stopped{};
  }
};

template <class Memory>
Memory* checked(Memory* memory) {
  if (memory == nullptr) throw Stopped{};
  return memory;
}

template <class T>
constexpr abi::Element element_of() {
  if constexpr (kIsVector<T>) {
    return element_of<decltype(T::x)>();
  } else {
    static_assert(std::is_trivially_copyable_v<T>, "a buffer holds numbers, CUDA's vector types or plain structs");
    if (kIsOneOf<T, float, double, ::__half>) return abi::Element::floating;
    if (kIsOneOf<T, ::__nv_bfloat16>) return abi::Element::bfloat16;
    if (!std::is_integral_v<T>) return abi::Element::bytes;
    return std::is_signed_v<T> ? abi::Element::signed_integer : abi::Element::unsigned_integer;
  }
}

template <class T>
abi::BufferSpec spec_of(const char* name) {
  uint32_t size = sizeof(T);
  if constexpr (kIsVector<T>) size = sizeof(T::x);
  return {name,
          element_of<T>(),
          size,
          1,
          1,
          0,
          abi::Start::random,
          abi::Place::device,
          static_cast<uint32_t>(sizeof(T)) / size};
}

}  // namespace detail

/// The host's view of a buffer, with checked indices. Copies of it view the same elements.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  /// Without the halo.
  int64_t size() const { return rows_ * cols_; }
  int64_t bytes() const { return size() * static_cast<int64_t>(sizeof(T)); }
  int64_t rows() const { return rows_; }
  int64_t cols() const { return cols_; }

  T& operator[](int64_t index) const {
    if (index < -halo_ || index >= size() + halo_) out_of_range(index);
    return first_[halo_ + index];
  }

  /// Every element, the halo included.
  T* begin() const { return first_; }
  T* end() const { return first_ + size() + 2 * halo_; }

 private:
  friend class Case;
  friend class Outcome;

  Buffer(detail::Complaints complaints, T* first, const abi::BufferSpec& spec, int32_t number = -1)
      : complaints_(complaints), first_(first), rows_(spec.rows), cols_(spec.cols), halo_(spec.halo), number_(number) {}

  [[noreturn]] void out_of_range(int64_t index) const {
    char message[160];
    snprintf(message, sizeof message, "index %lld is outside a buffer of %lld elements", static_cast<long long>(index),
             static_cast<long long>(size()));
    complaints_.stop(message);
  }

  detail::Complaints complaints_;
  T* first_ = nullptr;
  int64_t rows_ = 0, cols_ = 0, halo_ = 0;
  int32_t number_ = -1;
};

}  // namespace warplab
