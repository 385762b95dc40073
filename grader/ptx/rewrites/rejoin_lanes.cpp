#include <algorithm>
#include <set>

#include "grader/ptx/rewrites/rules.hpp"

namespace warplab::ptx {
namespace {

bool has_several_ways_in(const Code& code, uint32_t block) {
  return std::ranges::count_if(code.graph.blocks[block].predecessors, [&](uint32_t from) { return from < block; }) > 1;
}

}  // namespace

void rejoin_lanes(const Structure& structure, Edits& edits) {
  const Code& code = structure.code;
  const std::vector<uint32_t> meeting = reconvergence_points(code.function, code.graph);
  std::set<uint32_t> places;
  for (uint32_t block = 0; block < code.graph.blocks.size(); ++block) {
    const std::optional<uint32_t> branch = structure.branch_of(block);
    if (!branch || structure.machine[*branch].distance <= 0) continue;
    if (!structure.machine[structure.machine.target(*branch)].rejoins) continue;
    // The machine's branch may be the opposite of this one, so either side can be the one that it leads to.
    std::vector<uint32_t> sides;
    for (const uint32_t successor : code.graph.blocks[block].successors)
      sides.push_back(code.graph.block_of[destination(code, code.graph.blocks[successor].begin)]);
    if (std::ranges::count(sides, meeting[block]) > 0) continue;
    std::erase_if(sides, [&](uint32_t side) { return side <= block || !has_several_ways_in(code, side); });
    if (sides.size() == 1) places.insert(code.graph.blocks[sides[0]].begin);
  }
  for (const uint32_t index : places) {
    edits.steps[{index, Point::Turn::before_loop}].push_back(
        {{.opcode = std::string(kRejoinOpcode), .where = code.body[index].where}});
  }
}

}  // namespace warplab::ptx
