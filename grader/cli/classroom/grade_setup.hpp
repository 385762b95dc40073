#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/classroom/gradebooks/gradebook.hpp"
#include "grader/classroom/rules/course_file.hpp"
#include "grader/classroom/rules/decisions.hpp"
#include "grader/cli/command.hpp"
#include "grader/course/catalog.hpp"

/// What `grade` and `regrade` read before they start, so that a mistake in any of it costs no time.
namespace warplab::cli {

struct GradeSetup {
  course::Lab lab;  ///< With the course's points.
  classroom::CourseSettings settings;
  classroom::LabRules rules;  ///< With --groups and --column applied.
  classroom::Decisions decisions;
  std::optional<classroom::Gradebook> book;

  /// For the summary. A problem needs the instructor's attention, and makes the exit status 1.
  std::vector<std::string> warnings, problems;

  /// Applies matches.csv, and tells each student what the gradebook knows of them.
  void identify(std::vector<classroom::Student>& students) const;
};

/// `last_column` is the column that the instructor named for this class before, if any.
GradeSetup read_setup(const Arguments& arguments, const course::Catalog& catalog, const course::Lab& lab,
                      const fs::path& out, const std::string& last_column);

/// Throws an Error that names `file`.
classroom::Gradebook open_gradebook(const std::string& file, const std::string& bytes, const course::Lab& lab,
                                    const std::string& column, const std::vector<std::string>& labs);

/// The options that both commands have.
std::vector<Option> grading_options();

}  // namespace warplab::cli
