#pragma once

#include <optional>
#include <vector>

#include "grader/cli/classroom/class_folder.hpp"
#include "grader/cli/classroom/grade_run.hpp"
#include "grader/cli/classroom/grade_setup.hpp"

/// The half of a run that `grade` and `regrade` share: from entries with jobs to the files that an instructor uploads.
namespace warplab::cli {

/// With a gradebook, makes the class everyone in it: those who handed in nothing join, and those who left go.
void enrol(std::vector<classroom::Entry>& entries, const GradeSetup& setup);

/// Checks the files, applies the course's rules, and says whose score is not what it was `before`.
/// Unless `publish` is set, it writes only changes.csv. Returns the exit status.
int finish_class(classroom::ClassResult result, const std::optional<classroom::ClassResult>& before, GradeSetup& setup,
                 const Examiner& examiner, const ClassFolder& folder, bool publish);

}  // namespace warplab::cli
