#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "grader/ptx/rewrites/code.hpp"
#include "grader/ptx/rewrites/machine_code.hpp"

namespace warplab::ptx {

/// A function's branches and loops, and where its machine code has them.
class Structure {
 public:
  /// Where a loop lets waiting lanes go on without it, or where the warp is gathered again for a barrier or a shuffle.
  struct Regrouping {
    std::string_view opcode;
    uint32_t index = 0;  ///< Before this instruction.
    uint32_t position = 0;
  };

  Structure(const Code& code, const MachineCode& machine);

  /// The nearest block that lies on every way to this one, or kNoBlock.
  uint32_t above(uint32_t block) const { return dominators_[block]; }
  /// The same for every way from it.
  uint32_t below(uint32_t block) const { return post_dominators_[block]; }
  bool dominates(uint32_t first, uint32_t block) const;
  bool always_reaches(uint32_t first, uint32_t block) const;
  /// Whether an instruction has always run by the time that lanes reach another.
  bool precedes(uint32_t instruction, uint32_t later) const;

  /// Null unless a loop begins at this block.
  const Loop* loop_at(uint32_t block) const;
  /// Null unless the instruction is in a loop that the machine code lays out flat. `position` is its own there.
  const Loop* flattened_loop_around(uint32_t instruction, uint32_t position) const;
  /// The position of the branch that ends a block; empty if it has none, or ptxas predicated it away.
  std::optional<uint32_t> branch_of(uint32_t block) const;

  const Code& code;
  const MachineCode& machine;
  std::vector<Regrouping> regroupings;  ///< None unless some loop yields.

 private:
  void find_yields();
  /// Whether the machine instruction at `position` has fewer loops around it than the PTX instruction has.
  bool lies_in_fewer_loops(uint32_t instruction, uint32_t position) const;
  uint32_t place_of_gather(uint32_t instruction, uint32_t position) const;
  /// The first block from which lanes come to this one with no branch in the machine code.
  uint32_t top_of_straight_code(uint32_t block) const;

  const std::vector<uint32_t> dominators_, post_dominators_;
  std::map<uint32_t, Loop> loops_;  ///< By their first block.
  std::set<uint32_t> still_loops_;  ///< The first blocks of those whose machine code has a branch back.
  std::map<Origin, std::vector<uint32_t>> branches_;  ///< The blocks that end in the copies of each branch.
};

}  // namespace warplab::ptx
