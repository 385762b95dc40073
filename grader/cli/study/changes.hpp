#pragma once

#include <string>

#include "grader/cli/study/progress.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli::study {

/// What to compare the run after `now` with. A slip that stops the build has no counts, and should not cost the
/// comparison with the run before it.
Run baseline_after(const Run& before, Run now);

/// What an edit did: to the score, to each check and to the figures that the limits measure.
std::string describe_changes(const Run& before, const Run& after, const report::Terminal& terminal);

}  // namespace warplab::cli::study
