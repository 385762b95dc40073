#pragma once

#include <string>

#include "grader/classroom/class_result.hpp"
#include "grader/classroom/course_file.hpp"
#include "grader/cli/command.hpp"

namespace warplab::cli {

struct GradedClass {
  classroom::ClassResult result;
  std::string backend;
  size_t reused = 0;  ///< Students whose result was there from an earlier run.
};

/// Grades whoever has no result in `work` yet, here or on Slurm as the options of `grade` say.
GradedClass grade_roster(const course::Lab& lab, classroom::Roster roster, const classroom::CourseSettings& settings,
                         const fs::path& work, const Arguments& arguments);

}  // namespace warplab::cli
