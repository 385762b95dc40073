#pragma once

#include <string>

#include "grader/grading/result.hpp"

namespace warplab::grading {

struct Headline {
  std::string message;
  device::SourceLine where;
};

/// Puts a measure in the figure that people know, such as sectors per request, and finds the line that it owes most to.
Headline headline(const Measure& measure, const CountedCase& call);

}  // namespace warplab::grading
