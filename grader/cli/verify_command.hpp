#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// `warplab lab verify`.
Command verify_command();

}  // namespace warplab::cli
