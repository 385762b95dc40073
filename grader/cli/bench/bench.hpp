#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// Runs a file once at the lab's large size, checks the result, and times its kernels against a copy.
int bench(const Arguments& arguments);

}  // namespace warplab::cli
