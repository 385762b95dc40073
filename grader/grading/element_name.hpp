#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "grader/course/case.hpp"
#include "grader/names/array.hpp"

namespace warplab::grading {

/// What `--element` says: "out[33]", "out[1][0]", "out[1,0]", "points[2].y" or "total".
struct ElementName {
  /// Throws Error if it is none of those.
  explicit ElementName(std::string_view text);

  std::string array;
  std::vector<int64_t> indices;
  std::string member;  ///< With its dot.

  /// Where it starts and how long it is, in bytes from the buffer's element 0. `cols` is for an array that is declared
  /// flat and holds a matrix. Throws Error if the array has no such shape or member.
  std::pair<int64_t, uint32_t> place_in(const names::Array& declared, int64_t cols) const;
};

/// A lab's buffer, as its header would declare it.
names::Array array_of(const course::Buffer& buffer);

}  // namespace warplab::grading
