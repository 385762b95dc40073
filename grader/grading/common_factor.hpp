#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "grader/grading/elements.hpp"

namespace warplab::grading {

/// Says so, if the wrong floating-point values are the right ones times one factor, or times one for each row of a
/// matrix. That is what a wrong sum to divide by leaves. `wrong` is in rising order.
std::optional<std::string> common_factor(const Elements& elements, std::span<const uint32_t> wrong);

}  // namespace warplab::grading
