#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "grader/analysis/observer.hpp"
#include "grader/emulator/block.hpp"
#include "grader/emulator/findings.hpp"
#include "grader/emulator/job.hpp"
#include "grader/emulator/memory_unit.hpp"
#include "grader/emulator/schedule.hpp"

namespace warplab::analysis {
class Observers;
}

namespace warplab::emulator {

/// Runs blocks of a launch on one CPU thread, and tells its observers what they do.
class Runner {
 public:
  Runner(const Job& job, analysis::Observers& observers);

  /// Runs these turns to their end. A block that waits for a later one stays resident while that runs.
  void run(uint64_t begin, uint64_t end);

  const Job& job() const { return job_; }
  uint64_t work() const { return work_limit_ - work_left; }
  uint64_t blocks_run() const { return blocks_run_; }
  /// In another order than the usual, each says which.
  std::vector<device::Finding> findings_with_order() const;

  /// Ends the launch. Returns null, for a handler to return.
  const Op* stop(device::Outcome why, ptx::Location where, std::string message);
  void stop_at_work_limit(ptx::Location where);
  bool stopped() const { return outcome != device::Outcome::completed; }

  bool speculative = false;  ///< It runs beside others, and what it does may be undone.
  device::OnProgress on_progress;
  int64_t work_left;
  uint64_t thread_instructions = 0;
  uint64_t stack_bytes = 0;  ///< Of all its warps.
  uint64_t progress = 0;     ///< Grows whenever something happens that a waiting thread could be waiting for.
  uint64_t tired_polls = 0;  ///< How often lanes have polled for so long that they were set aside.
  analysis::Observers& observers;
  Schedule schedule;
  Findings findings;
  MemoryUnit memory;
  std::string output;

  device::Outcome outcome = device::Outcome::completed;
  std::string message;
  ptx::Location stopped_at;

 private:
  void run_blocks(uint64_t begin, uint64_t end);
  /// How many blocks may be under way at once.
  uint64_t room() const;
  /// Gives the block a turn, and retires it if it is done.
  Block::Status take_turn(Block& block);

  const Job& job_;
  int64_t work_limit_;
  analysis::Context context_;
  uint64_t blocks_run_ = 0, work_at_last_progress_ = 0;
  std::vector<std::unique_ptr<Block>> blocks_;
};

}  // namespace warplab::emulator
