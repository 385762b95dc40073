#pragma once

#include <string>

#include "grader/trace/history.hpp"

namespace warplab::trace {

/// What decided a branch, as a true statement of the compiled code: "32 >= 32". Empty if that is not a comparison.
std::string test_at(History& history, Moment branch);

}  // namespace warplab::trace
