#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli::study {

Command init_command();

}  // namespace warplab::cli::study
