#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli::study {

Command watch_command();

}  // namespace warplab::cli::study
