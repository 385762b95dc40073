#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include "grader/course/lab.hpp"
#include "grader/record/launch_record.hpp"
#include "grader/toolchain/compile.hpp"

/// A lab's rules on headers and instructions, judged from what was compiled and run.
namespace warplab::grading {

struct Evidence;

/// For each kernel that was launched, by mangled name, the source lines whose instructions ran.
using LinesRun = std::map<std::string, std::set<std::pair<std::string, int>>>;

void add_lines_run(LinesRun& lines, const record::Launches& launches);

struct BrokenRule {
  std::string message;
  device::SourceLine where;
  bool barred = false;  ///< Else something that is needed is missing.
};

/// For each check, by id, the first of its rules that the submission breaks.
std::map<std::string, BrokenRule> broken_rules(const course::Lab& lab, const toolchain::Compiled& compiled,
                                               const Evidence& evidence);

/// What a submission that keeps the rules does: "runs `mma`, and does not include thrust".
std::string kept_rules(const course::CodeRules& rules);

}  // namespace warplab::grading
