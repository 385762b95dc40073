#pragma once

#include <vector>

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// Class grading and exports.
std::vector<Command> classroom_commands();

}  // namespace warplab::cli
