#pragma once

#include <vector>

#include "grader/course/lab.hpp"
#include "grader/grading/evidence.hpp"
#include "grader/grading/result.hpp"

namespace warplab::grading {

/// Every check of a file that did not build.
std::vector<CheckResult> judge_unbuilt(const course::Lab& lab, const Failure& failure);

/// Every check of a file that ran, with its points.
std::vector<CheckResult> judge(const course::Lab& lab, const Evidence& evidence);

/// Whether the score, or full marks, would change with the outcome of the checks of speed. If `passes_stand`, only
/// those that do not pass are in doubt.
bool speed_decides(const course::Lab& lab, const std::vector<CheckResult>& checks, bool passes_stand = false);

}  // namespace warplab::grading
