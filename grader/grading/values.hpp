#pragma once

#include <vector>

#include "grader/grading/placed_case.hpp"
#include "grader/grading/result.hpp"

namespace warplab::grading {

/// The buffers of the case that have at most `most` elements, in full, after the call. None if no input is so small.
std::vector<Values> values_of(const course::Case& task, PlacedCase& placed, size_t most);

}  // namespace warplab::grading
