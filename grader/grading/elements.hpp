#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "grader/course/case.hpp"

namespace warplab::grading {

/// A buffer after the call, beside what it held before and what it should hold. Indices count from the start of the
/// halo, if there is one.
class Elements {
 public:
  using Bytes = std::span<const std::byte>;

  Elements(const course::Buffer& buffer, Bytes actual) : buffer_(buffer), actual_(actual) {}

  const course::Buffer& buffer() const { return buffer_; }
  size_t size() const { return buffer_.elements(); }
  Bytes actual(size_t index) const { return at(actual_, index); }
  Bytes before(size_t index) const { return at(buffer_.before, index); }
  Bytes expected(size_t index) const { return at(buffer_.expected(), index); }

  bool right(size_t index) const;
  /// The error of a right element, as a share of what the tolerance allows.
  double tolerance_used(size_t index) const;
  /// It still holds what it held before the call.
  bool untouched(size_t index) const { return same(actual(index), before(index)); }
  /// The task leaves it alone.
  bool protected_element(size_t index) const;

  /// Of a number; 0 for a struct.
  long double value(Bytes element) const;
  std::string text(Bytes element) const;
  /// "out[33]", or for a matrix "out[33] (row 1, column 0)".
  std::string place(size_t index) const;
  bool is_matrix() const { return buffer_.rows > 1; }
  /// Rows and columns only make sense without a halo.
  bool is_grid() const { return is_matrix() && buffer_.halo == 0; }

  static bool same(Bytes a, Bytes b);

 private:
  long double allowed_error(long double due) const;
  Bytes at(Bytes all, size_t index) const { return all.subspan(index * buffer_.element_size, buffer_.element_size); }

  const course::Buffer& buffer_;
  Bytes actual_;
};

}  // namespace warplab::grading
