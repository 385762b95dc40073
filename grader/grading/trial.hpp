#pragma once

#include <functional>
#include <string>

#include "grader/backend/worker.hpp"
#include "grader/grading/case_queue.hpp"
#include "grader/grading/evidence.hpp"
#include "grader/host/program.hpp"

namespace warplab::grading {

/// For one launch. The emulator is bounded by work, so this only catches a fault of ours.
inline constexpr std::chrono::seconds kEmulatorDeadline{600};

/// The work that one call may do. `spare_work` is what the submission has left, beyond what its jobs need.
host::CallOptions budget_for(const course::Case& task, uint64_t spare_work = UINT64_MAX);

/// The calls to make of a submission. docs/limits.md gives their budgets.
struct Trial {
  const course::Lab& lab;
  const CaseQueue& cases;
  const cards::Card& card;  ///< Every case runs on this card, but counted ones on the lab's own if it names any.
  std::function<void(const std::string&)> on_progress;
  uint64_t seed = 0;       ///< For the other orders in which small cases run.
  size_t most_values = 0;  ///< As in RunOptions.

  /// Makes the calls on one worker, until they are done or one does not return. The emulator goes first.
  void run(const host::Program& program, backend::Worker& worker, Evidence& evidence) const;
};

}  // namespace warplab::grading
