#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "grader/ptx/stretches/stretch.hpp"
#include "grader/timing/trace.hpp"

namespace warplab::timing {

/// Before a run of cp.async, ptxas puts loads that no lane takes. They have the copy's line, but they only issue.
inline bool is_filler(const ptx::MachineStep& step) { return step.instruction.guard == sass::Instruction::kAlways + 8; }

/// The stretches of a kernel and of all that it calls, with their steps numbered through.
struct Steps {
  explicit Steps(std::span<const ptx::Stretch> stretches);

  std::span<const ptx::Stretch> stretches;
  std::vector<uint32_t> first;  ///< By stretch.
  std::vector<const ptx::MachineStep*> all;
};

/// One machine instruction that a warp issues.
struct Act {
  static constexpr uint32_t kNoRequest = (1U << 31) - 1;

  uint32_t step = 0;
  uint32_t request : 31 = kNoRequest;  ///< In the warp's trace.
  uint32_t jumps : 1 = 0;
};

/// The first `length` instructions of a warp, each memory instruction with its request. The PTX makes requests in
/// another order than the machine code does, but those of one line keep theirs.
std::vector<Act> script_of(const WarpTrace& trace, const Steps& steps, uint64_t length);

}  // namespace warplab::timing
