#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// `warplab lab`, for authors.
Command lab_command();

}  // namespace warplab::cli
