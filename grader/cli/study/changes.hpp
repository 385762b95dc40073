#pragma once

#include <string>

#include "grader/cli/study/progress.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli::study {

/// What to compare the run after `now` with. A slip that stops the build has no counts, and should not cost the
/// comparison with the run before it.
LastCheck baseline_after(const LastCheck& before, LastCheck now);

/// What an edit did: to the score, to each check and to the figures that the limits measure.
std::string describe_changes(const LastCheck& before, const LastCheck& after, const report::Terminal& terminal);

}  // namespace warplab::cli::study
