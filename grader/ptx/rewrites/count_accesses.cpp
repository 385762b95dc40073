#include <algorithm>
#include <utility>

#include "grader/ptx/rewrites/accesses.hpp"
#include "grader/ptx/rewrites/placement.hpp"
#include "grader/ptx/rewrites/rules.hpp"

namespace warplab::ptx {
namespace {

constexpr int kDeepestArithmetic = 32;

/// Repeats, at an earlier place, the arithmetic that an operand comes from.
class Recomputer {
 public:
  Recomputer(const Structure& structure, uint32_t place, Edits& edits)
      : structure_(structure), code_(structure.code), place_(place), edits_(edits) {}

  /// Makes an operand of the instruction `user` valid at the place. False if that would take more than arithmetic.
  bool adapt(Operand& operand, uint32_t user, int depth = 0) {
    bool possible = depth < kDeepestArithmetic;
    for_each_of_kind(operand, Operand::Kind::reg, [&](uint32_t& index) {
      const std::optional<uint32_t> writer = writer_of(index, user);
      if (!possible || !writer || structure_.precedes(*writer, place_)) return;
      possible = copied_.contains(*writer) || copy(*writer, depth);
      if (possible) index = copied_[*writer];
    });
    return possible;
  }

  std::vector<Step> steps;

 private:
  /// Empty for a loop's variable, whose value at the place is the one that counts.
  std::optional<uint32_t> writer_of(uint32_t index, uint32_t user) const {
    const std::vector<uint32_t>& writers = code_.writers[index];
    if (writers.size() == 1) return writers[0];
    const auto after = std::lower_bound(writers.begin(), writers.end(), user);
    if (after == writers.begin() || code_.graph.block_of[after[-1]] != code_.graph.block_of[user]) return std::nullopt;
    return after[-1];
  }

  bool copy(uint32_t writer, int depth) {
    Instruction copy = code_.body[writer];
    if (!is_pure(copy) || copy.guard || copy.operands[0].kind != Operand::Kind::reg) return false;
    for (size_t i = 1; i < copy.operands.size(); ++i) {
      if (!adapt(copy.operands[i], writer, depth + 1)) return false;
    }
    copy.operands[0] = add_register(edits_.registers, code_.function.registers[copy.operands[0].index]);
    copied_[writer] = copy.operands[0].index;
    steps.push_back({std::move(copy)});
    return true;
  }

  const Structure& structure_;
  const Code& code_;
  const uint32_t place_;
  Edits& edits_;
  std::map<uint32_t, uint32_t> copied_;  ///< For each instruction, the register of its copy.
};

Instruction count_of(const Instruction& access) {
  Instruction count{std::string(kCountOpcode), access.modifiers, {*address_of(access)}, {}, access.where};
  if (is_store(access)) count.modifiers.emplace_back("store");
  return count;
}

/// Leaves the access where it is if its address or its conditions cannot be had at the place.
void count_at(const Place& place, const Structure& structure, uint32_t index, Edits& edits) {
  const Code& code = structure.code;
  Instruction count = count_of(code.body[index]);
  Recomputer recomputer(structure, place.point.index, edits);
  if (!recomputer.adapt(count.operands[0], index)) return;
  for (const Place::Condition& condition : place.conditions) {
    Operand holds = *code.body[condition.branch].guard;
    if (!recomputer.adapt(holds, condition.branch)) return;
    if (!condition.taken) holds = opposite(holds);
    const Operand all = add_register(edits.registers, Type::pred);
    recomputer.steps.push_back({{"and", {"pred"}, {all, holds, count.guard.value_or(number(1))}, {}, count.where}});
    count.guard = all;
  }
  recomputer.steps.push_back({std::move(count), std::exchange(edits.rewrites[index], {.requests = 0})});
  std::vector<Step>& steps = edits.steps[place.point];
  steps.insert(steps.end(), recomputer.steps.begin(), recomputer.steps.end());
}

/// In a loop laid out flat, iterations may share an access. The first ones are charged with as many as there are.
void count_at_most(size_t times, const Loop& loop, const Code& code, uint32_t index, Edits& edits) {
  Instruction count = count_of(code.body[index]);
  const Operand made = add_register(edits.registers, Type::u32);
  count.guard = add_register(edits.registers, Type::pred);
  edits.steps[{loop.begin, Point::Turn::before_loop}].push_back({{"mov", {"u32"}, {made, number(0)}, {}, count.where}});
  std::vector<Step>& steps = edits.steps[{index}];
  steps.push_back({{"add", {"u32"}, {made, made, number(1)}, {}, count.where}});
  steps.push_back({{"setp", {"le", "u32"}, {*count.guard, made, number(times)}, {}, count.where}});
  steps.push_back({std::move(count), std::exchange(edits.rewrites[index], {.requests = 0})});
}

}  // namespace

void count_accesses(const Structure& structure, Edits& edits) {
  const Code& code = structure.code;
  const Matches matches = match_accesses(code, structure.machine);
  for (const auto& [index, counterpart] : matches.of_access) {
    edits.rewrites[index] = {counterpart.requests, counterpart.width, structure.machine[counterpart.position].line};
    if (counterpart.requests == 0 || code.body[index].guard) continue;
    const size_t copies = matches.copies.at(code.body[index].origin);
    // One that ptxas has duplicated, as when it turns a loop round, is still where it was.
    const bool duplicated = copies > 1 && code.body[index].origin.part == Origin::Part::whole;
    if (const std::optional<Place> place =
            duplicated ? std::nullopt : moved_to(structure, index, counterpart.position)) {
      count_at(*place, structure, index, edits);
    } else if (const Loop* loop = structure.flattened_loop_around(index, counterpart.position)) {
      count_at_most(copies, *loop, code, index, edits);
    }
  }
}

}  // namespace warplab::ptx
