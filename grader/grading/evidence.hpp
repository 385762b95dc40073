#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/grading/code_rules.hpp"
#include "grader/grading/questions.hpp"
#include "grader/grading/result.hpp"
#include "grader/grading/run_case.hpp"
#include "grader/trace/calls.hpp"

namespace warplab::grading {

/// Why a check fails, and where.
struct Failure {
  std::string message;
  device::SourceLine where;
  std::string row;  ///< As in CheckResult.
};

/// What the calls of one submission showed. It keeps facts and gives no points.
struct Evidence {
  /// Which call a run was.
  struct Call {
    const course::Case& task;
    std::optional<size_t> index;  ///< Among the lab's cases. The call at the bench size has none.
    std::string name;
    bool counted = false;
    bool on_gpu = false;
    device::Order order;  ///< If it is not the usual one, the case was right in that.
  };

  /// A counted case that ran on a GPU, but keeps the emulator's counts.
  struct Unmeasured {
    std::string name;
    std::string reason;  ///< What the program did that keeps a GPU from counting. Empty if the counters just failed.
  };

  /// Takes in one run. Runs on the GPU follow all those on the emulator.
  void add(const Call& call, const CaseRun& run);

  /// Takes in the call at the bench size. A launch that is invalid there is a wrong result.
  void add(BenchCase call);

  /// Takes in a wrong result or a memory error of a run of every block there. False if it had neither.
  bool add_faults_at_bench_size(const course::Case& task, const CaseRun& run);

  /// Whether the case would be the one to show, if it failed.
  bool would_show(const course::Case& task) const;
  bool has_errors() const;

  trace::Calls calls;  ///< In the submission's source.
  std::vector<record::KernelInfo> kernels;
  std::vector<Hazard> hazards;
  std::optional<Failure> bad_transfer;  ///< The first upload or memset outside its buffer.
  std::optional<Failure> wrong;         ///< On the smallest case that failed.
  std::optional<FailedCase> failed_case;
  std::optional<Failure> stop;  ///< Why the later cases could not run.
  bool gpu_too_small = false;   ///< The real card refused a launch that the modelled one takes.
  bool gpu_too_slow = false;    ///< It did not finish one in time, though the emulator did within its work.
  std::set<size_t> cases_run, cases_wrong;
  std::vector<CountedCase> counted;
  std::optional<BenchCase> bench;
  bool timed_itself = false;  ///< On the emulator.
  std::vector<Difference> differences;
  std::vector<Unmeasured> unmeasured;
  std::map<std::string, uint64_t> launches;  ///< By mangled name.
  std::string output;
  LinesRun lines_run;
  std::map<std::string, BrokenRule> broken_rules;  ///< By check, as are the answers.
  std::map<std::string, Marked> answers;
  std::vector<Picture> pictures;
  std::string pictured_case;
  ToleranceUse tolerance_use;

 private:
  void add_details(const Call& call, const CaseRun& run);
  void add_hazards(const Call& call, const CaseRun& run);
  void add_hazard(const Call& call, const device::Finding& finding, const std::string& kernel);
  void add_counts(const Call& call, const CaseRun& run);
  void add_failure(const Call& call, const CaseRun& run, Failure failure);

  std::pair<bool, uint64_t> shown_size_;     ///< Of `failed_case`: whether it is hidden, and its bytes.
  std::pair<bool, uint64_t> pictured_size_;  ///< Of `pictured_case`: whether it failed, and its bytes.
  std::set<std::string> right_before_;
  size_t gpu_counted_ = 0;
};

}  // namespace warplab::grading
