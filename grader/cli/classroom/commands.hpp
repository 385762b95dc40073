#pragma once

#include <vector>

#include "grader/cli/command.hpp"

namespace warplab::cli {

/// Class grading and exports.
std::vector<Command> classroom_commands();

Command grade_command();
Command regrade_command();
Command term_command();
/// What each task of `grade --slurm` runs.
Command grade_task_command();
Command export_command();
/// What the exported autograders run.
Command autograde_command();

}  // namespace warplab::cli
