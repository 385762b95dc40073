#include <algorithm>

#include "grader/ptx/rewrites/expansion.hpp"
#include "grader/ptx/rewrites/rules.hpp"

namespace warplab::ptx {
namespace {

using Expanded = std::map<uint32_t, std::vector<Instruction>>;

/// Most programs never look at the registers that a fragment repeats.
void drop_unread_moves(const Function& function, size_t registers, Expanded& expanded) {
  std::vector<bool> read(registers);
  const auto note = [&](const Instruction& instruction) {
    for (const uint32_t index : instruction.registers_read()) read[index] = true;
  };
  for (uint32_t i = 0; i < function.body.size(); ++i) {
    if (!expanded.contains(i)) note(function.body[i]);
  }
  for (const auto& [index, instructions] : expanded) std::for_each(instructions.begin(), instructions.end(), note);
  for (auto& [index, instructions] : expanded) {
    std::erase_if(instructions, [&](const Instruction& step) {
      return step.opcode == "mov" && step.operands[0].kind == Operand::Kind::reg && !read[step.operands[0].index];
    });
  }
}

}  // namespace

Function expand_wmma(Function function, const MachineCode& machine) {
  const auto is_wmma = [](const Instruction& instruction) { return instruction.opcode == "wmma"; };
  if (std::none_of(function.body.begin(), function.body.end(), is_wmma)) return function;
  Edits edits(function);
  Expanded expanded;
  for (uint32_t i = 0; i < function.body.size(); ++i) {
    if (!is_wmma(function.body[i])) continue;
    Expansion expansion(function.body[i], edits.registers);
    function.body[i].has("mma") ? expand_wmma_product(expansion) : expand_wmma_access(expansion, machine);
    if (!expansion.instructions.empty()) expanded[i] = std::move(expansion.instructions);
  }
  drop_unread_moves(function, edits.registers.size(), expanded);
  for (auto& [index, instructions] : expanded) {
    function.body[index] = std::move(instructions.back());
    instructions.pop_back();
    for (Instruction& instruction : instructions) edits.steps[{index}].push_back({std::move(instruction)});
  }
  return apply(std::move(edits), std::move(function)).function;
}

}  // namespace warplab::ptx
