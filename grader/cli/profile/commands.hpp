#pragma once

#include <vector>

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// `profile`.
std::vector<Command> profile_commands();

}  // namespace warplab::cli
