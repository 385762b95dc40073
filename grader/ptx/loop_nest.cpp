#include "grader/ptx/loop_nest.hpp"

#include <algorithm>

namespace warplab::ptx {

LoopNest loop_nest(const FlowGraph& graph, const std::vector<uint32_t>& dominators) {
  LoopNest nest(graph.blocks.size());
  std::vector<uint32_t> sizes(graph.blocks.size());
  for (uint32_t first = 0; first < graph.blocks.size(); ++first) {
    std::vector<uint32_t> members = graph.blocks[first].predecessors;
    std::erase_if(members, [&](uint32_t from) { return !is_above(dominators, first, from); });
    if (!members.empty()) nest[first].push_back(first);
    while (!members.empty()) {
      const uint32_t block = members.back();
      members.pop_back();
      if (!nest[block].empty() && nest[block].back() == first) continue;
      nest[block].push_back(first);
      ++sizes[first];
      members.insert(members.end(), graph.blocks[block].predecessors.begin(), graph.blocks[block].predecessors.end());
    }
  }
  for (std::vector<uint32_t>& loops : nest) {
    std::sort(loops.begin(), loops.end(), [&](uint32_t a, uint32_t b) { return sizes[a] > sizes[b]; });
  }
  return nest;
}

}  // namespace warplab::ptx
