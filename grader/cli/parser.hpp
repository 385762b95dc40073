#pragma once

#include <string>
#include <vector>

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// Parses the words after the program's name and runs the command that they name. Wrong usage throws Error.
int dispatch(const Command& root, std::vector<std::string> words);

}  // namespace warplab::cli
