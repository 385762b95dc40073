#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli {

Command calibrate_command();

}  // namespace warplab::cli
