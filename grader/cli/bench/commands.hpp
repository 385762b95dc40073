#pragma once

#include <vector>

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// `bench` and `compare`.
std::vector<Command> bench_commands();

}  // namespace warplab::cli
