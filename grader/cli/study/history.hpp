#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grader/cli/study/progress.hpp"
#include "grader/grading/result.hpp"
#include "grader/report/attempts.hpp"

/// A student's attempts at a lab, for the page to compare. They have a file of their own, beside the lab's progress.
namespace warplab::cli::study {

/// Adds the result, in place of the last attempt if the source is the same. Call it within ProgressStore::update, which
/// holds the lock. A damaged file is set aside, and one from a later warplab is left alone.
void add_attempt(const ProgressStore& store, const grading::Result& result);

/// Oldest first, and ending with this result. Nothing unless that is the attempt that was added last.
std::vector<report::Attempt> attempts_up_to(const ProgressStore& store, const grading::Result& result);

}  // namespace warplab::cli::study
