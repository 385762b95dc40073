#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// `warplab check`.
Command check_command();

}  // namespace warplab::cli
