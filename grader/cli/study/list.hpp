#pragma once

#include <string>

#include "grader/cli/command.hpp"
#include "grader/cli/study/workspace.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli::study {

/// The labs in order, each with its best score.
std::string lab_table(const Workspace& workspace, const report::Terminal& terminal, bool with_tasks = false);

Command list_command();

/// A bare `warplab`.
int say_what_is_next(const Arguments& arguments);

}  // namespace warplab::cli::study
