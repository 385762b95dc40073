#include "grader/ptx/stretches/homes.hpp"

#include <algorithm>

namespace warplab::ptx {
namespace {

/// How much an instruction's copies say about how often its loop was copied. Those that become several like machine
/// instructions say nothing, and the counting that drives a loop says little: it stays single when the loop unrolls.
int weight_as_witness(const Instruction& instruction) {
  const std::vector<Type> types = instruction.types();
  const auto wide_integer = [](Type type) { return size_of(type) == 8 && type != Type::f64; };
  const std::string& opcode = instruction.opcode;
  if (opcode == "tex" || opcode == "tld4") return 4;
  if (opcode == "mov" || opcode == "cvt" || opcode == "call" || instruction.vector_length() > 1) return 0;
  if (!is_pure(instruction)) return instruction.space() == Space::param || opcode == "bra" ? 0 : 4;
  if (std::any_of(types.begin(), types.end(), wide_integer) || opcode == "selp") return 0;
  return !types.empty() && (types[0] == Type::f32 || types[0] == Type::f64) ? 4 : 1;
}

}  // namespace

Homes::Homes(const Code& code, const MachineCode& machine, const MachineGraph& flow)
    : dominators(ptx::dominators(code.graph)),
      post_dominators(ptx::post_dominators(code.graph)),
      code_(code),
      machine_(machine),
      flow_(flow),
      loops_(loop_nest(code.graph, dominators)),
      homes_(machine.size()),
      kept_(code.graph.blocks.size()) {
  for (uint32_t i = 0; i < code.body.size(); ++i) {
    if (code.body[i].origin.line != 0 && !code.body[i].incidental) by_origin_[code.body[i].origin].push_back(i);
  }
  match();
  find_kept_loops();
  count_copies();
}

// Like machine instructions are dealt out, in order, among the copies of the instruction that they came from.
void Homes::match() {
  std::map<std::pair<Origin, uint16_t>, std::vector<uint32_t>> alike;
  for (uint32_t node = 0; node < flow_.paths.size(); ++node) {
    for (const uint32_t position : flow_.paths[node]) {
      if (machine_.is_own(position)) alike[{machine_.origin(position), machine_[position].opcode}].push_back(position);
    }
    if (machine_.is_own(flow_.paths[node][0])) outer_depth_ = std::min<size_t>(outer_depth_, flow_.loops[node].size());
  }
  if (code_.function.is_kernel || outer_depth_ == UINT32_MAX) outer_depth_ = 0;
  for (const auto& [key, positions] : alike) {
    // Failing its own part of an unrolled loop, the next; failing its own line, the one before.
    auto copies = by_origin_.lower_bound(key.first);
    if (copies == by_origin_.end() || copies->first.line != key.first.line) {
      if (copies == by_origin_.begin()) continue;
      --copies;
    }
    for (size_t i = 0; i < positions.size(); ++i) {
      homes_[positions[i]] = copies->second[i * copies->second.size() / positions.size()];
    }
  }
}

void Homes::find_kept_loops() {
  std::vector<std::pair<uint32_t, uint32_t>> ends;  // Of the machine's loops: the node, and its block in the PTX.
  for (uint32_t node = 0; node < flow_.paths.size(); ++node) {
    const std::vector<uint32_t>& next = flow_.graph.blocks[node].successors;
    const auto goes_back = [&](uint32_t to) { return is_above(flow_.dominators, to, node); };
    std::optional<uint32_t>& home = homes_[flow_.paths[node].back()];
    if (!home || std::none_of(next.begin(), next.end(), goes_back)) continue;
    // An unrolled loop's branch back has the origin of the one that goes round the loop.
    for (const uint32_t copy : by_origin_[code_.body[*home].origin]) {
      if (loops_[code_.graph.block_of[copy]].size() > loops_[code_.graph.block_of[*home]].size()) home = copy;
    }
    ends.emplace_back(node, code_.graph.block_of[*home]);
    if (const uint32_t loop = loop_of(ends.back().second); loop != kNoBlock) kept_[loop] = true;
  }
  // A loop that the PTX closes by falling through has no branch back, so the machine's has another loop's line. The
  // kept loops inside it then lie deeper in the machine code than in the PTX.
  for (const auto& [node, block] : ends) {
    for (const uint32_t loop : loops_[block]) {
      if (depth_of_block(block) < depth_of_node(node)) kept_[loop] = true;
    }
  }
}

uint32_t Homes::depth_of_block(uint32_t block) const {
  return std::count_if(loops_[block].begin(), loops_[block].end(), [&](uint32_t loop) { return kept_[loop]; });
}

uint32_t Homes::depth_of_node(uint32_t node) const {
  return std::max<size_t>(flow_.loops[node].size(), outer_depth_) - outer_depth_;
}

void Homes::count_copies() {
  std::map<uint32_t, std::map<uint16_t, uint32_t>> made;  // By instruction and opcode.
  std::map<uint32_t, uint16_t> access_opcodes;
  for (uint32_t node = 0; node < flow_.paths.size(); ++node) {
    for (const uint32_t position : flow_.paths[node]) {
      const std::optional<uint32_t> home = homes_[position];
      const sass::Instruction& step = machine_[position];
      if (!home || step.issue.pipe == sass::Pipe::none) continue;
      if (depth_of_node(node) < depth_of_block(code_.graph.block_of[*home])) continue;
      ++made[*home][step.opcode];
      if (step.width != 0) access_opcodes[*home] = step.opcode;
    }
  }
  std::map<uint32_t, std::map<uint32_t, int>> votes;  // By loop and number of copies.
  for (const auto& [home, opcodes] : made) {
    // Of arithmetic that expands, the rarest opcode shows the copies. An access has others' moves charged to it.
    const bool pure = is_pure(code_.body[home]);
    uint32_t copies = pure ? UINT32_MAX : 0;
    for (const auto& [opcode, count] : opcodes) copies = pure ? std::min(copies, count) : std::max(copies, count);
    if (!pure && access_opcodes.contains(home)) copies = opcodes.at(access_opcodes[home]);
    votes[loop_of(code_.graph.block_of[home])][copies] += weight_as_witness(code_.body[home]);
  }
  for (auto& [loop, tally] : votes) {
    if (loop == kNoBlock && code_.function.is_kernel) continue;
    int most = tally[1] / 2;
    for (const auto& [copies, weight] : tally) {
      if (copies == 1 || weight <= most) continue;
      most = weight;
      copies_[loop] = copies;
    }
  }
}

uint32_t Homes::copies_around(uint32_t block) const {
  const auto found = copies_.find(loop_of(block));
  return found == copies_.end() ? 1 : found->second;
}

}  // namespace warplab::ptx
