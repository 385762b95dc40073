#pragma once

#include <span>
#include <vector>

#include "grader/course/case.hpp"
#include "grader/grading/result.hpp"

namespace warplab::grading {

/// Of a buffer that the lab shows: an input as it was, or an output as found, as expected, and where the two differ.
std::vector<Picture> pictures_of(const course::Buffer& buffer, std::span<const std::byte> actual);

}  // namespace warplab::grading
