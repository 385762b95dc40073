#pragma once

#include <string>

#include "grader/classroom/jobs/job.hpp"
#include "grader/classroom/rules/course_file.hpp"
#include "grader/cli/command.hpp"
#include "grader/course/catalog.hpp"

/// What `grade`, `autograde` and `export` share.
namespace warplab::cli {

Option course_option();      ///< --course FILE
Option unconfined_option();  ///< --allow-unconfined

/// From --course, or else from a course.toml in this folder or beside the labs folder. --backend and --device win.
classroom::CourseSettings course_settings(const Arguments& arguments, const course::Catalog& catalog,
                                          const std::vector<course::Lab>& labs);

/// Throws an Error if a submission could read `secrets` or the solutions here, unless --allow-unconfined was given.
void require_confinement(const Arguments& arguments, std::vector<fs::path> secrets);

/// `lab` has the course's points applied. `backend` is "emulator" or "gpu".
classroom::Marking marking_for(const course::Lab& lab, const classroom::CourseSettings& settings,
                               const std::string& backend, const Arguments& arguments);

/// "warplab 1.0.0 and nvcc 13.0.88".
std::string tool_versions();

}  // namespace warplab::cli
