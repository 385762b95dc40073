// A stretch that ends in a branch runs when the PTX's branch does. For the others the lines of their instructions vote,
// with care for what ptxas moves: it hoists code out of loops, turns small branches into guards, and repeats cheap
// instructions far from where the PTX has them.

#include "grader/ptx/stretches/stretches.hpp"

#include <algorithm>
#include <map>

#include "grader/ptx/stretches/homes.hpp"

namespace warplab::ptx {
namespace {

class Anchors {
 public:
  Anchors(const Module& module, const Code& code, const MachineCode& machine)
      : module_(module),
        code_(code),
        machine_(machine),
        flow_(module, machine),
        homes_(code, machine, flow_),
        anchors_(flow_.graph.blocks.size()),
        branches_(code.graph.blocks.size()) {}

  Stretches find() {
    std::vector<uint32_t> own;
    for (uint32_t node = 0; node < flow_.paths.size(); ++node) {
      if (is_own(node)) own.push_back(node);
    }
    for (const uint32_t node : own) anchor_at_branch(node);
    for (const uint32_t node : own) {
      if (!anchors_[node]) anchors_[node] = by_vote(node);
      if (!anchors_[node]) anchors_[node] = by_shape(node);
    }
    std::erase_if(own, [&](uint32_t node) { return !anchors_[node]; });
    for (const uint32_t node : own) result_.all.push_back(stretch_of(node));
    take_turns();
    return std::move(result_);
  }

 private:
  uint32_t block_of(const Mark& mark) const { return code_.graph.block_of[mark.index]; }
  Mark top_of(uint32_t block) const { return {code_.graph.blocks[block].begin}; }

  bool is_own(uint32_t node) const {
    const std::vector<uint32_t>& path = flow_.paths[node];
    return machine_.is_own(path.back()) ||
           (!instruction_at(module_, machine_[path.back()].line) && code_.function.is_kernel);
  }

  void anchor_at_branch(uint32_t node) {
    std::optional<uint32_t> home = homes_.of(flow_.paths[node].back());
    if (!flow_.chooses[node] || !home) return;
    // `@p bra A; bra B` becomes one branch, with the line of either.
    if (*home > 0 && is_branch(code_.body[*home]) && !code_.body[*home].guard) --*home;
    const uint32_t block = code_.graph.block_of[*home];
    const BasicBlock& extent = code_.graph.blocks[block];
    if (*home + 1 != extent.end || extent.successors.size() < 2) return;
    if (homes_.depth_of_block(block) != homes_.depth_of_node(node)) return;
    anchors_[node] = Mark{*home};
    ++branches_[block];
  }

  /// The block of the nearest node that every way to this one passes, or kNoBlock.
  uint32_t block_above(uint32_t node) const {
    const uint32_t above = flow_.dominators[node];
    return above != kNoBlock && anchors_[above] ? block_of(*anchors_[above]) : kNoBlock;
  }

  bool always_follows(uint32_t node) const { return is_above(flow_.post_dominators, node, flow_.dominators[node]); }

  /// Out of the conditions that became guards, but not to `limit`. A node that has a condition keeps one.
  uint32_t lifted(uint32_t block, uint32_t limit, bool conditional) const {
    for (uint32_t above = homes_.dominators[block]; above != kNoBlock && above != limit;
         above = homes_.dominators[above]) {
      if (branches_[above] != 0 || homes_.loop_of(above) != homes_.loop_of(block)) break;
      if (conditional && is_above(homes_.post_dominators, above, limit)) break;
      if (!is_above(homes_.post_dominators, block, above)) block = above;
    }
    return block;
  }

  /// The first block that may hold the choice which ends the node above. That choice is not known if its line was lost.
  uint32_t first_block_above(uint32_t node) const {
    uint32_t block = block_above(node);
    while (block != kNoBlock && branches_[block] == 0) {
      const uint32_t above = homes_.dominators[block];
      if (above == kNoBlock || branches_[above] != 0 || homes_.loop_of(above) != homes_.loop_of(block) ||
          !is_above(homes_.post_dominators, block, above)) {
        break;
      }
      block = above;
    }
    return block;
  }

  std::optional<Mark> by_vote(uint32_t node) const {
    const uint32_t above = first_block_above(node);
    const bool conditional = above != kNoBlock && !always_follows(node);
    const bool in_switch = above != kNoBlock && machine_[flow_.paths[flow_.dominators[node]].back()].flow ==
                                                    sass::Instruction::Flow::by_table;
    std::map<uint32_t, int> votes;
    for (const uint32_t position : flow_.paths[node]) {
      const std::optional<uint32_t> home = homes_.of(position);
      if (!home || machine_[position].issue.pipe == sass::Pipe::none) continue;
      uint32_t block = code_.graph.block_of[*home];
      if (homes_.depth_of_block(block) != homes_.depth_of_node(node)) continue;
      if (!in_switch) block = lifted(block, above, conditional);
      if (above != kNoBlock) {
        const bool same_loop = homes_.loop_of(block) == homes_.loop_of(above);
        const bool repeats = same_loop && homes_.copies_around(block) > 1;
        if (!repeats && !is_above(homes_.dominators, above, block)) continue;
        if (conditional && is_above(homes_.post_dominators, block, above) && same_loop) continue;
      }
      // What runs once is better evidence than what a flat loop repeats.
      votes[block] += (is_pure(code_.body[*home]) ? 1 : 4) * (homes_.copies_around(block) == 1 ? 1000 : 1);
    }
    const auto best =
        std::max_element(votes.begin(), votes.end(), [](auto& a, auto& b) { return a.second < b.second; });
    if (best == votes.end()) return std::nullopt;
    return best->first == above ? anchors_[flow_.dominators[node]] : top_of(best->first);
  }

  /// For a node whose lines say nothing, such as a lone exit or what was hoisted to just before a loop.
  std::optional<Mark> by_shape(uint32_t node) const {
    const uint32_t above = block_above(node);
    if (above == kNoBlock) return homes_.depth_of_node(node) == 0 ? std::optional(Mark{}) : std::nullopt;
    if (always_follows(node)) {
      for (uint32_t block = homes_.post_dominators[above]; block != kNoBlock; block = homes_.post_dominators[block]) {
        if (homes_.depth_of_block(block) == homes_.depth_of_node(node)) return top_of(block);
      }
      return std::nullopt;
    }
    const BasicBlock& extent = code_.graph.blocks[above];
    if (extent.successors.size() != 2 || homes_.depth_of_block(above) != homes_.depth_of_node(node))
      return std::nullopt;
    const uint32_t target = extent.successors[extent.successors[0] == above + 1];
    return is_above(homes_.post_dominators, above + 1, above) ? top_of(target) : Mark{extent.end - 1, true};
  }

  Cue cue_at(const Mark& mark) {
    const auto found = std::find(result_.marks.begin(), result_.marks.end(), mark);
    const auto index = static_cast<uint32_t>(found - result_.marks.begin());
    if (found == result_.marks.end()) result_.marks.push_back(mark);
    return {index, homes_.copies_around(block_of(mark))};
  }

  Stretch stretch_of(uint32_t node) {
    const std::vector<uint32_t>& path = flow_.paths[node];
    const Mark anchor = *anchors_[node];
    const uint32_t block = block_of(anchor);
    const bool at_branch = flow_.chooses[node] && !anchor.after && anchor.index + 1 == code_.graph.blocks[block].end;
    Stretch stretch{.cue = cue_at(anchor), .first = path.front(), .last = path.back()};
    if (at_branch)
      stretch.cue.period = std::max(stretch.cue.period, homes_.loop_of(block) == kNoBlock ? 1 : branches_[block]);
    stretch.marked_at_end = at_branch;
    for (size_t i = 0; i < path.size(); ++i) {
      MachineStep& step = stretch.steps.emplace_back(step_at(path[i], block, stretch.cue));
      step.jumps = i + 1 < path.size() && path[i + 1] != path[i] + 1;
      // ptxas's routines have no line of their own.
      if (i > 0 && (step.where.line == 0 || path[i] > std::max(path.front(), path.back())))
        step.where = stretch.steps[i - 1].where;
    }
    return stretch;
  }

  MachineStep step_at(uint32_t position, uint32_t block, const Cue& cue) {
    MachineStep step{.instruction = machine_[position], .active = cue};
    const Instruction* source = instruction_at(module_, step.instruction.line);
    if (source) step.where = source->where;
    step.spill =
        step.instruction.local.width != 0 &&
        (!source || !address_of(*source) || (source->space() != Space::local && source->space() != Space::generic));
    // Such a guard is for operands that are tiny or huge.
    if (step.instruction.conditional && is_expanded(source)) step.instruction.issue.flops = 0;
    const std::optional<uint32_t> home = homes_.of(position);
    const bool counted = step.instruction.issue.flops != 0 || step.spill || is_tensor(step.instruction.issue.pipe);
    if (home && step.instruction.conditional && counted) {
      const uint32_t own = code_.graph.block_of[*home];
      if (own != block) step.active = cue_at(top_of(own));
    }
    return step;
  }

  /// Copies of one piece of a loop share a mark, and run in turn.
  void take_turns() {
    std::map<uint32_t, std::vector<Cue*>> sharing;
    for (Stretch& stretch : result_.all) {
      if (stretch.cue.period > 1) sharing[stretch.cue.mark].push_back(&stretch.cue);
    }
    for (const auto& [mark, cues] : sharing) {
      for (size_t i = 0; i < cues.size(); ++i) cues[i]->phase = ((i + 1) * cues[i]->period - 1) / cues.size();
    }
  }

  const Module& module_;
  const Code& code_;
  const MachineCode& machine_;
  const MachineGraph flow_;
  const Homes homes_;
  std::vector<std::optional<Mark>> anchors_;  ///< By node.
  std::vector<uint32_t> branches_;            ///< By block: the nodes that end in its branch.
  Stretches result_;
};

}  // namespace

Stretches find_stretches(const Module& module, const Code& code, const MachineCode& machine) {
  return Anchors(module, code, machine).find();
}

}  // namespace warplab::ptx
