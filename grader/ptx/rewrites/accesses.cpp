// Which word of an aligned access is meant changes no count, and neither does which of an unrolled loop's neighbouring
// copies a merged access is charged to. So no address needs working out: the first copies take what there is.

#include "grader/ptx/rewrites/accesses.hpp"

#include <algorithm>
#include <set>

namespace warplab::ptx {
namespace {

using MachineKind = MachineCode::Kind;
using Indices = std::vector<uint32_t>;

MachineKind kind_of(const Instruction& access) { return is_store(access) ? MachineKind::store : MachineKind::load; }

/// Narrow loads side by side are the words of one wide load. Otherwise each access is a copy of its own.
std::vector<Counterpart> counterparts(const MachineCode& machine, const Indices& positions, uint32_t written_width,
                                      size_t copies) {
  std::vector<Counterpart> found;
  const size_t most = (positions.size() + copies - 1) / copies;
  for (const uint32_t position : positions) {
    Counterpart* const last = found.empty() ? nullptr : &found.back();
    if (last && last->requests < most && (last->requests + 1) * last->width <= written_width &&
        machine.run_together(last->position, position)) {
      ++last->requests;
    } else {
      found.push_back({position, machine[position].width, 1});
    }
  }
  return found;
}

/// When ptxas tries to merge two accesses and cannot, it may give both the line of the first.
void give_to_neighbour(const Code& code, uint32_t owner, const Counterpart& spare, Matches& all) {
  std::map<uint32_t, Counterpart>& matches = all.of_access;
  const BasicBlock& block = code.graph.blocks[code.graph.block_of[owner]];
  const auto is_bare = [&](const auto& match) {
    const Instruction &own = code.body[owner], &other = code.body[match.first];
    return match.second.requests == 0 && other.opcode == own.opcode && other.space() == own.space();
  };
  const auto here = matches.find(owner), first = matches.lower_bound(block.begin),
             last = matches.lower_bound(block.end);
  auto taker = std::find_if(here, last, is_bare);
  if (taker == last) taker = std::find_if(first, last, is_bare);
  if (taker == last) return;
  taker->second = spare;
  size_t& copies = all.copies[code.body[taker->first].origin];
  copies = std::max(copies, all.copies[code.body[owner].origin]);
}

/// Whether each of the machine's accesses has the line of an instruction that could make one.
bool lines_agree(const Code& code, const MachineCode& machine) {
  std::set<int> lines;
  for (const Instruction& instruction : code.body) {
    if (address_of(instruction) != nullptr || instruction.opcode == "call") lines.insert(instruction.origin.line);
  }
  const Indices all = machine.made_from(code.body.front().origin.line, code.body.back().origin.line);
  return std::all_of(all.begin(), all.end(),
                     [&](uint32_t i) { return machine[i].width == 0 || lines.contains(machine[i].line); });
}

}  // namespace

Matches match_accesses(const Code& code, const MachineCode& machine) {
  std::map<std::pair<Origin, MachineKind>, Indices> copies_of;
  for (uint32_t i = 0; i < code.body.size(); ++i) {
    if (is_rewritable_access(code.body[i])) copies_of[{code.body[i].origin, kind_of(code.body[i])}].push_back(i);
  }
  Matches all;
  std::map<uint32_t, Counterpart>& matches = all.of_access;
  std::vector<std::pair<uint32_t, Counterpart>> spares;
  for (const auto& [key, copies] : copies_of) {
    const auto [origin, kind] = key;
    const Instruction& access = code.body[copies[0]];
    // Inline assembly may put different accesses on one line, and then nothing says which became what.
    const auto differs = [&](uint32_t copy) { return code.body[copy].modifiers != access.modifiers; };
    if (std::any_of(copies.begin(), copies.end(), differs)) continue;
    Indices positions = machine.made_from(origin, kind);
    // What stands before an unrolled loop, and is no peeled iteration, was hoisted out of it.
    const Origin entry{origin.line, Origin::Part::entry};
    if (origin.part == Origin::Part::main && !copies_of.contains({entry, kind})) {
      const Indices hoisted = machine.made_from(entry, kind);
      positions.insert(positions.begin(), hoisted.begin(), hoisted.end());
    }
    const std::vector<Counterpart> made = counterparts(machine, positions, access_width(access), copies.size());
    all.copies[origin] = std::max(all.copies[origin], made.size());

    for (size_t i = 0; i < copies.size(); ++i) matches[copies[i]] = i < made.size() ? made[i] : Counterpart{};
    for (size_t i = copies.size(); i < made.size(); ++i) {
      if (machine.run_together(made[0].position, made[i].position)) spares.emplace_back(copies[0], made[i]);
    }
  }
  for (const auto& [owner, spare] : spares) give_to_neighbour(code, owner, spare, all);
  // An access must never go uncounted because its machine code was given another line.
  if (!lines_agree(code, machine)) std::erase_if(matches, [](const auto& match) { return match.second.requests == 0; });
  return all;
}

}  // namespace warplab::ptx
