#pragma once

#include <vector>

#include "grader/grading/result.hpp"

namespace warplab::grading {

/// Why limits are not met, in the order of the limits.
std::vector<diagnosis::Diagnosis> explain(const std::vector<Measure>& measures,
                                          const std::vector<CountedCase>& counted);

}  // namespace warplab::grading
