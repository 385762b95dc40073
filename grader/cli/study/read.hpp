#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli::study {

Command read_command();

}  // namespace warplab::cli::study
