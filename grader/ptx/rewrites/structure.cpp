#include "grader/ptx/rewrites/structure.hpp"

#include <algorithm>

#include "grader/ptx/rewrites/rewrites.hpp"

namespace warplab::ptx {

using MachineKind = MachineCode::Kind;

Structure::Structure(const Code& code, const MachineCode& machine)
    : code(code), machine(machine), dominators_(dominators(code.graph)), post_dominators_(post_dominators(code.graph)) {
  for (const Loop& loop : loops_of(code)) {
    const uint32_t first = code.graph.block_of[loop.begin];
    if (dominates(first, code.graph.block_of[loop.branch])) loops_[first] = loop;
  }
  for (const auto& [first, loop] : loops_) {
    const std::vector<uint32_t> made = machine.made_from(code, loop);
    if (std::any_of(made.begin(), made.end(), [&](uint32_t i) { return machine[i].distance < 0; }))
      still_loops_.insert(first);
  }
  for (uint32_t block = 0; block < code.graph.blocks.size(); ++block) {
    const BasicBlock& extent = code.graph.blocks[block];
    if (extent.successors.size() > 1) branches_[code.body[extent.end - 1].origin].push_back(block);
  }
  find_yields();
  for (uint32_t i = 0; i < code.body.size() && !regroupings.empty(); ++i) {
    if (is_pure(code.body[i]) || is_branch(code.body[i])) continue;
    const std::vector<uint32_t> made = machine.made_from(code.body[i].origin, MachineKind::gather);
    if (!made.empty()) regroupings.push_back({kGatherOpcode, place_of_gather(i, made[0]), made[0]});
  }
}

bool Structure::dominates(uint32_t first, uint32_t block) const { return is_above(dominators_, first, block); }

bool Structure::always_reaches(uint32_t first, uint32_t block) const {
  return is_above(post_dominators_, block, first);
}

bool Structure::precedes(uint32_t instruction, uint32_t later) const {
  const uint32_t from = code.graph.block_of[instruction], to = code.graph.block_of[later];
  return from == to ? instruction < later : dominates(from, to);
}

const Loop* Structure::loop_at(uint32_t block) const {
  const auto found = loops_.find(block);
  return found == loops_.end() ? nullptr : &found->second;
}

bool Structure::lies_in_fewer_loops(uint32_t instruction, uint32_t position) const {
  int64_t depth = std::count_if(loops_.begin(), loops_.end(), [&](const auto& loop) {
    return loop.second.begin <= instruction && instruction < loop.second.branch;
  });
  for (uint32_t i = position; i < machine.size(); ++i)
    depth -= machine[i].distance < 0 && machine.target(i) <= position;
  return depth > 0;
}

const Loop* Structure::flattened_loop_around(uint32_t instruction, uint32_t position) const {
  // The last iteration of an unrolled loop is written as a loop, but runs once.
  if (code.body[instruction].origin.part != Origin::Part::whole) return nullptr;
  for (uint32_t block = code.graph.block_of[instruction]; block != kNoBlock; block = above(block)) {
    const Loop* loop = loop_at(block);
    if (loop == nullptr || loop->branch < instruction) continue;
    // The depth shows that some loop around the access is gone, and the lines that it is this one.
    return lies_in_fewer_loops(instruction, position) && !still_loops_.contains(block) ? loop : nullptr;
  }
  return nullptr;
}

std::optional<uint32_t> Structure::branch_of(uint32_t block) const {
  const Origin origin = code.body[code.graph.blocks[block].end - 1].origin;
  const auto copies = branches_.find(origin);
  if (copies == branches_.end()) return std::nullopt;
  std::vector<uint32_t> made = machine.made_from(origin, MachineKind::branch);
  if (made.empty()) made = machine.made_from(origin, MachineKind::exit);
  std::erase_if(made, [&](uint32_t position) { return !machine[position].conditional; });
  if (made.empty()) return std::nullopt;
  const size_t copy = std::find(copies->second.begin(), copies->second.end(), block) - copies->second.begin();
  return made[std::min(copy, made.size() - 1)];
}

// A yield belongs to the innermost loop around it, and inner loops close first.
void Structure::find_yields() {
  std::vector<bool> taken(machine.size());
  for (const Loop& loop : loops_of(code)) {
    const std::optional<MachineCode::Range> range = machine.loop_of(code, loop);
    if (!range) continue;
    for (uint32_t i = range->first; i < range->last; ++i) {
      if (machine[i].kind != MachineKind::yield || taken[i]) continue;
      taken[i] = true;
      regroupings.push_back({kYieldOpcode, loop.begin, i});
    }
  }
}

// After the last access or call that the machine code has ahead of it.
uint32_t Structure::place_of_gather(uint32_t instruction, uint32_t position) const {
  uint32_t place = code.graph.blocks[top_of_straight_code(code.graph.block_of[instruction])].begin;
  for (uint32_t other = place; other < instruction; ++other) {
    for (const MachineKind kind : {MachineKind::load, MachineKind::store, MachineKind::atomic, MachineKind::call}) {
      const std::vector<uint32_t> made = machine.made_from(code.body[other].origin, kind);
      if (!made.empty() && made.back() < position) place = other + 1;
    }
  }
  while (place < instruction && !precedes(place, instruction)) ++place;
  return place;
}

uint32_t Structure::top_of_straight_code(uint32_t block) const {
  while (above(block) < block && !loop_at(block) && below(above(block)) == block) {
    for (uint32_t between = above(block); between < block; ++between) {
      if (branch_of(between)) return block;
    }
    block = above(block);
  }
  return block;
}

}  // namespace warplab::ptx
