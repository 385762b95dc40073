#pragma once

#include <vector>

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// The self-study loop.
std::vector<Command> study_commands();

/// A bare `warplab`: says what to do next.
int welcome(const Arguments& arguments);

}  // namespace warplab::cli
