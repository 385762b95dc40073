#pragma once

#include <cstdint>
#include <vector>

#include "grader/emulator/draft.hpp"
#include "grader/ptx/flow_graph.hpp"

// Makes a function's ops quicker to run. Every instruction is still paid for where the PTX has it, so no count changes.

namespace warplab::emulator {

/// Marks the ops of a kernel that give the same result in every warp of a block, or in every block. Most of a small
/// kernel's arithmetic on indices is like that. `undefined` are the registers that may be read before they are written.
void mark_invariants(const Code& code, Draft& draft, const std::vector<uint32_t>& undefined);

/// Moves the marked ops to Code::invariants. Returns where each op that was there has its place now.
std::vector<int64_t> move_out_invariants(Code& code, Draft& draft, const ptx::FlowGraph& graph);

/// Lets each op stand for the straight run that it begins, so that a warp pays and tests once for all of it.
void link_straight_runs(Code& code, const Draft& draft);

}  // namespace warplab::emulator
