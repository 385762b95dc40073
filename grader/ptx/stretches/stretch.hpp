#pragma once

#include <cstdint>
#include <vector>

#include "grader/ptx/module.hpp"
#include "grader/sass/instruction.hpp"

namespace warplab::ptx {

/// A place in a function's PTX where the emulator tells that lanes have passed.
struct Mark {
  uint32_t index = 0;  ///< Of Function::body.
  bool after = false;  ///< It is passed by lanes that go on from that instruction, and not by those that come to it.

  bool operator==(const Mark&) const = default;
};

/// When something runs: at one in every `period` passes of a mark. A loop that ptxas unrolled has a period above 1.
struct Cue {
  uint32_t mark = 0;
  uint32_t period = 1;
  uint32_t phase = 0;
};

struct MachineStep {
  sass::Instruction instruction;
  Location where;
  /// When its guard holds, as far as the PTX shows. The instruction is issued whenever its stretch runs.
  Cue active;
  bool spill = false;  ///< A local access that the PTX does not have.
  bool jumps = false;  ///< A branch that is always taken.
};

/// Machine instructions that a warp issues one after another, with no choice between the first and the last.
struct Stretch {
  std::vector<MachineStep> steps;
  Cue cue;
  uint32_t first = 0, last = 0;  ///< Positions in the listing. A warp that goes on elsewhere has taken a branch.
  bool marked_at_end = false;    ///< It ends in a choice, and its mark stands before the same in the PTX.
};

/// A function's machine code, tied to its PTX.
struct Stretches {
  std::vector<Mark> marks;
  std::vector<Stretch> all;
};

}  // namespace warplab::ptx
