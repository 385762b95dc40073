#pragma once

#include <string>
#include <vector>

#include "grader/classroom/gradebooks/gradebook.hpp"
#include "grader/classroom/results/changes.hpp"
#include "grader/report/terminal.hpp"

/// What `grade`, `regrade` and `term` tell the instructor when they are done.
namespace warplab::cli {

/// How many were graded, and who was not and why. `reused` had a result from an earlier run.
std::string summary(const classroom::ClassResult& result, bool on_gpu, size_t reused, const report::Terminal& terminal);

/// Whose score moved, and why.
std::string changes_text(const std::vector<classroom::Change>& changes, const report::Terminal& terminal);

/// A line for each, under a warning sign or a cross.
std::string notices(const std::vector<std::string>& lines, report::Tone tone, const report::Terminal& terminal);

struct Entered {
  std::string summary;
  bool all = true;  ///< Every score found its line.
};

/// Enters each score on the line that is certainly its student's. What the gradebook remarks goes to Entry::remarks.
Entered enter_scores(classroom::Gradebook& book, classroom::ClassResult& result, const report::Terminal& terminal);

}  // namespace warplab::cli
