#pragma once

#include <string>
#include <vector>

#include "grader/classroom/results/class_result.hpp"
#include "grader/cli/classroom/grade_setup.hpp"
#include "grader/cli/command.hpp"

namespace warplab::cli {

/// Has a class's files checked, here or on Slurm as the options say.
class Examiner {
 public:
  /// Settles the back end, once for the whole class.
  Examiner(const Arguments& arguments, const GradeSetup& setup, fs::path work);

  /// Finds each student's file, and lays out its job.
  std::vector<classroom::Entry> prepare(classroom::Roster roster) const;
  void prepare_again(classroom::Entry& entry) const;

  /// Runs the jobs that have no result yet, and gives each entry its verdict. Returns how many had one already.
  size_t run(std::vector<classroom::Entry>& entries) const;

  bool on_gpu() const { return marking_.on_gpu; }

 private:
  const Arguments& arguments_;
  const course::Lab& lab_;
  const fs::path work_;
  std::vector<std::string> gpus_;
  classroom::Marking marking_;
};

}  // namespace warplab::cli
