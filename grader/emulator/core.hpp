#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "grader/analysis/history.hpp"
#include "grader/analysis/ordering.hpp"
#include "grader/emulator/block.hpp"
#include "grader/emulator/findings.hpp"
#include "grader/emulator/job.hpp"
#include "grader/emulator/memory_unit.hpp"

namespace warplab::emulator {

/// Runs blocks of a launch on one CPU thread, and gathers what they do.
class Core {
 public:
  /// `history` outlives launches, as do the shadows whose tags it numbers.
  Core(const Job& job, uint32_t index, analysis::History& history, std::vector<uint32_t>& block_durations);

  /// Runs these turns to their end. A block that waits for a later one stays resident while that runs.
  void run(uint64_t begin, uint64_t end);

  const Job& job() const { return job_; }
  uint32_t index() const { return index_; }
  uint64_t block_at(uint64_t turn) const;
  uint64_t work() const { return work_limit_ - work_left; }
  uint64_t blocks_run() const { return blocks_run_; }
  uint64_t watched_loads() const { return watched_loads_; }

  /// Shadows hold this launch's accesses under tags from here on, unless tags have had to start again.
  analysis::Tag first_tag() const { return first_tag_; }
  bool remembers_launch() const { return history.generation() == first_generation_; }

  void switch_to(analysis::BlockOrder& block, uint32_t warp) {
    ordering.switch_to(block, warp);
    history.switch_warp();
  }

  /// Ends the launch. Returns null, for a handler to return.
  const Op* stop(device::Outcome why, ptx::Location where, std::string message);
  void stop_at_work_limit(ptx::Location where);
  bool stopped() const { return outcome != device::Outcome::completed; }

  bool speculative = false;  ///< It runs beside others, and what it does may be undone.
  int64_t work_left;
  uint64_t thread_instructions = 0;
  uint64_t stack_bytes = 0;  ///< Of all its warps.
  uint64_t progress = 0;     ///< Grows whenever something happens that a waiting thread could be waiting for.
  analysis::Ordering ordering;
  analysis::History& history;
  Findings findings;
  MemoryUnit memory;
  std::string output;

  device::Outcome outcome = device::Outcome::completed;
  std::string message;
  ptx::Location stopped_at;

 private:
  void retire(const Block& block);

  const Job& job_;
  uint32_t index_;
  int64_t work_limit_;
  std::vector<uint32_t>& block_durations_;
  analysis::Tag first_tag_;
  uint32_t first_generation_;
  uint64_t blocks_run_ = 0, watched_loads_ = 0;
  std::vector<std::unique_ptr<Block>> blocks_;
};

}  // namespace warplab::emulator
