#pragma once

#include <vector>

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// `bench`.
std::vector<Command> bench_commands();

}  // namespace warplab::cli
