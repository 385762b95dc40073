#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// Sets versions of a lab's file, or saved profiles, side by side.
int compare(const Arguments& arguments);

}  // namespace warplab::cli
