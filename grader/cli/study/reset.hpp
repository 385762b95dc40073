#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli::study {

Command reset_command();

}  // namespace warplab::cli::study
