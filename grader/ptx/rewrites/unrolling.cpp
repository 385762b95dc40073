#include "grader/ptx/rewrites/unrolling.hpp"

#include <algorithm>
#include <map>

namespace warplab::ptx {
namespace {

using MachineKind = MachineCode::Kind;
using Part = Origin::Part;
using Positions = std::vector<uint32_t>;

/// What follows a main loop of four iterations is two more and then one. Returns the positions of that one.
Positions last_iteration(const MachineCode& machine, const Positions& rest, int branch_line) {
  // Usually a branch goes round the two.
  const auto skip = std::find_if(rest.begin(), rest.end(), [&](uint32_t i) {
    return machine[i].kind == MachineKind::branch && machine[i].line == branch_line;
  });
  const auto is_access = [&](uint32_t i) { return machine[i].width != 0; };
  if (skip != rest.end()) {
    if (std::any_of(rest.begin(), skip, is_access)) return {skip, rest.end()};
    const auto landing = std::lower_bound(rest.begin(), rest.end(), machine.target(*skip));
    if (std::any_of(landing, rest.end(), is_access)) return {landing, rest.end()};
  }
  // Where all three are predicated, the last has the last third of what came from each line.
  std::map<std::pair<int, MachineKind>, Positions> alike;
  for (const uint32_t i : rest) alike[{machine[i].line, machine[i].kind}].push_back(i);
  Positions last;
  for (const auto& [key, positions] : alike) {
    last.insert(last.end(), positions.begin() + static_cast<int>(positions.size() * 2 / 3), positions.end());
  }
  return last;
}

}  // namespace

// An instruction of the loop appears `factor` times in the main loop and `factor - 1` times after it. Some are merged,
// moved or spelt in several ways, so they vote, and loads and stores have most say.
Unrolling find_unrolling(const Code& code, const Loop& loop, const MachineCode& machine) {
  const std::optional<MachineCode::Range> main = machine.loop_of(code, loop);
  if (!main) return {};
  struct Copies {
    uint32_t before = 0, inside = 0, after = 0;
    int weight = 1;
  };
  std::map<std::pair<int, uint16_t>, Copies> all;
  for (const uint32_t i : machine.made_from(code, loop)) {
    Copies& copies = all[{machine[i].line, machine[i].opcode}];
    if (machine[i].width != 0) copies.weight = 4;
    ++(i < main->first ? copies.before : i <= main->last ? copies.inside : copies.after);
  }
  Unrolling best;
  int most = 0;
  for (const uint32_t factor : {4, 2, 1}) {
    int votes = 0, peeled = 0;
    for (const auto& [key, copies] : all) {
      if (copies.inside == 0 || copies.after * factor != copies.inside * (factor - 1)) continue;
      votes += copies.weight * static_cast<int>(copies.inside);
      if (copies.before * factor == copies.inside) peeled += copies.weight * static_cast<int>(copies.inside);
    }
    // The counting that unrolling adds stands in the main loop once, as if nothing were unrolled.
    if (factor == 1) votes -= 4;
    if (votes > most) best = {factor, 2 * peeled > votes};
    most = std::max(most, votes);
  }
  return best;
}

void mark_parts(const Code& code, const Loop& loop, const Unrolling& unrolling, MachineCode& machine) {
  const Origin branch = code.body[loop.branch].origin;
  const MachineCode::Range main = machine.loop_of(code, loop).value();
  // The main part begins at the branch that goes round the main loop, as loads are hoisted to just after that.
  uint32_t start = main.first;
  for (const uint32_t i : machine.made_from(branch, MachineKind::branch)) {
    if (i < main.first) start = i;
  }
  Positions rest;
  for (const uint32_t i : machine.made_from(code, loop)) {
    if (i > main.last) rest.push_back(i);
    const Part later = unrolling.factor == 4 ? Part::pair : Part::last;
    machine.set_part(i, i < start ? Part::entry : i <= main.last ? Part::main : later);
  }
  if (unrolling.factor != 4) return;
  for (const uint32_t i : last_iteration(machine, rest, branch.line)) machine.set_part(i, Part::last);
}

}  // namespace warplab::ptx
