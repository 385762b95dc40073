#pragma once

#include "grader/cli/command.hpp"

namespace warplab::cli::study {

Command doctor_command();

}  // namespace warplab::cli::study
