#pragma once

#include <cstdint>
#include <vector>

#include "grader/ptx/loop_nest.hpp"
#include "grader/ptx/rewrites/machine_code.hpp"

namespace warplab::ptx {

/// The instruction of the PTX text at this line, or else the last before it. Null if there is none.
const Instruction* instruction_at(const Module& module, int line);

/// Whether ptxas may make it into code with branches or guards of its own. Null is not.
bool is_expanded(const Instruction* instruction);

/// The flow of a whole listing, without the choices that ptxas hid inside single PTX instructions.
///
/// A division, for one, tests its operands and calls a routine for the rare ones. The PTX cannot say which way such a
/// test went, so the usual way is taken: round a call if there is a way round, and once through a loop.
struct MachineGraph {
  MachineGraph(const Module& module, const MachineCode& machine);

  std::vector<std::vector<uint32_t>> paths;  ///< For each node, the positions that a warp issues, in order.
  std::vector<bool> chooses;                 ///< Whether the node ends in a branch or an exit that has a condition.
  FlowGraph graph;                           ///< A node for each path, and a last one for the end.
  std::vector<uint32_t> dominators, post_dominators;
  LoopNest loops;
};

}  // namespace warplab::ptx
