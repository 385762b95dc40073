#pragma once

#include <span>

#include "grader/grading/elements.hpp"
#include "grader/grading/result.hpp"

namespace warplab::grading {

/// Where in the buffer the elements with these indices lie.
WrongMap wrong_map(const Elements& elements, std::span<const uint32_t> wrong);

}  // namespace warplab::grading
