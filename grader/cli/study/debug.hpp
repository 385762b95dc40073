#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli::study {

Command debug_command();

}  // namespace warplab::cli::study
