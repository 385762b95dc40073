#pragma once

#include "grader/analysis/observer.hpp"
#include "grader/analysis/races/conflicts.hpp"

namespace warplab::analysis {

/// Logs a conflict that the running warp's access ran into, in words that name both threads and the cure.
void report_conflict(const Context& context, const Conflict& conflict, const Access& access, const RunningBlock& block,
                     const Ordering& ordering);

}  // namespace warplab::analysis
