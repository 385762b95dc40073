#pragma once

#include <string>

#include "grader/cli/command.hpp"
#include "grader/cli/study/workspace.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli::study {

/// For the first check that failed: the hints given so far, and one more, which is then remembered as given.
std::string next_hint(const Workspace& workspace, const course::Lab& lab, const grading::Result& result,
                      const report::Terminal& terminal);

Command hint_command();

}  // namespace warplab::cli::study
