#pragma once

#include <string>

#include "grader/classroom/results/class_result.hpp"

/// One student's result, as each platform wants it. A fault of ours is never sent as a zero.
namespace warplab::classroom {

struct Autograded {
  course::Lab lab;
  Entry entry;
  std::string report;  ///< As a terminal shows it, or why there is no verdict.
  double seconds = 0;
};

std::string gradescope_results(const Autograded& result);
std::string prairielearn_results(const Autograded& result);

/// For standard output, whose last line holds the scores.
std::string autolab_output(const Autograded& result);

/// For standard output: the report and an annotation for each failed check. `token` is what the student cannot guess.
std::string github_log(const Autograded& result, const std::string& token);
std::string github_summary(const Autograded& result);
/// Takes the classroom's details from the environment.
std::string classroom50_result(const Autograded& result);

}  // namespace warplab::classroom
