#include <algorithm>

#include "grader/ptx/rewrites/rules.hpp"

namespace warplab::ptx {
namespace {

bool is_conditional_branch(const Instruction& instruction) { return is_branch(instruction) && instruction.guard; }

bool only_computes_a_condition(const Code& code, const BasicBlock& block, uint32_t first_condition) {
  if (block.predecessors.size() != 1) return false;
  return is_conditional_branch(code.body[block.end - 1]) &&
         std::all_of(&code.body[block.begin], &code.body[block.end - 1], [&](const Instruction& instruction) {
           const std::vector<uint32_t> written = instruction.registers_written();
           return is_pure(instruction) && !instruction.guard &&
                  std::count(written.begin(), written.end(), first_condition) == 0;
         });
}

}  // namespace

// `@p bra T; B; @q bra X` becomes `B; r = p or q; @r bra X` if X is T, and `B; r = not p and q; @r bra X` if T follows.
// That is as many instructions as before, so no label moves.
std::optional<Function> join_conditions(const Code& code, const MachineCode& machine) {
  std::optional<Function> result;
  for (const BasicBlock& block : code.graph.blocks) {
    if (block.begin == 0 || !is_conditional_branch(code.body[block.begin - 1])) continue;
    // In `a || b || c` the first branch has been rewritten already.
    const Instruction first = (result ? result->body : code.body)[block.begin - 1];
    if (first.operands[0].index <= block.begin || !only_computes_a_condition(code, block, first.guard->index)) continue;
    // The last of the joined branches is the one that is kept.
    if (!machine.made_from(first.origin, MachineCode::Kind::branch).empty()) continue;
    const Instruction& second = code.body[block.end - 1];
    const uint32_t shortcut = destination(code, first.operands[0].index);
    const bool same_target = shortcut == destination(code, second.operands[0].index);
    if (second.operands[0].index < block.end || (!same_target && shortcut != destination(code, block.end))) continue;

    if (!result) result = code.function;
    for (uint32_t i = block.begin; i + 1 < block.end; ++i) {
      Instruction& moved = result->body[i - 1] = code.body[i];
      for (const uint32_t reg : moved.registers_written()) {
        if (code.writers[reg].size() > 1) moved.guard = opposite(*first.guard);
      }
    }
    const Operand joined{.kind = Operand::Kind::reg, .index = static_cast<uint32_t>(result->registers.size())};
    result->registers.push_back(Type::pred);
    result->body[block.end - 2] = {same_target ? "or" : "and",
                                   {"pred"},
                                   {joined, same_target ? *first.guard : opposite(*first.guard), *second.guard},
                                   {},
                                   second.where};
    result->body[block.end - 1].guard = joined;
  }
  return result;
}

}  // namespace warplab::ptx
