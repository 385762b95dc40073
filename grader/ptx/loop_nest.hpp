#pragma once

#include <cstdint>
#include <vector>

#include "grader/ptx/flow_graph.hpp"

namespace warplab::ptx {

/// For each block, the first blocks of the loops around it, outermost first. A loop's first block is in that loop.
using LoopNest = std::vector<std::vector<uint32_t>>;

/// A loop is what can reach an edge back to a dominator without passing that dominator.
LoopNest loop_nest(const FlowGraph& graph, const std::vector<uint32_t>& dominators);

}  // namespace warplab::ptx
