#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "grader/ptx/stretches/machine_graph.hpp"

namespace warplab::ptx {

/// Which instruction of a rewritten function each machine instruction came from, and how the loops of the two relate.
class Homes {
 public:
  Homes(const Code& code, const MachineCode& machine, const MachineGraph& flow);

  /// An index of the body. Empty for the code of other functions.
  std::optional<uint32_t> of(uint32_t position) const { return homes_[position]; }

  /// How many loops of the machine code lie around a block of the PTX, and around a node, within this function. A loop
  /// that ptxas laid out flat is none.
  uint32_t depth_of_block(uint32_t block) const;
  uint32_t depth_of_node(uint32_t node) const;

  /// How many times over the machine code has the innermost loop around a block: by unrolling, or by inlining.
  uint32_t copies_around(uint32_t block) const;

  /// The first block of the innermost loop around a block, or kNoBlock.
  uint32_t loop_of(uint32_t block) const { return loops_[block].empty() ? kNoBlock : loops_[block].back(); }

  const std::vector<uint32_t> dominators, post_dominators;

 private:
  void match();
  void find_kept_loops();
  void count_copies();

  const Code& code_;
  const MachineCode& machine_;
  const MachineGraph& flow_;
  const LoopNest loops_;
  std::map<Origin, std::vector<uint32_t>> by_origin_;
  std::vector<std::optional<uint32_t>> homes_;
  std::vector<bool> kept_;  ///< By a loop's first block: the machine code still loops there.
  uint32_t outer_depth_ = UINT32_MAX;
  std::map<uint32_t, uint32_t> copies_;  ///< By `loop_of`.
};

}  // namespace warplab::ptx
