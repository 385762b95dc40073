#include "grader/ptx/rewrites/counted_loop.hpp"

#include <algorithm>
#include <optional>

namespace warplab::ptx {
namespace {

using Kind = Operand::Kind;

constexpr uint32_t kLongestLoop = 128;

size_t count_inside(const std::vector<uint32_t>& indices, const CountedLoop& loop) {
  return std::upper_bound(indices.begin(), indices.end(), loop.branch) -
         std::lower_bound(indices.begin(), indices.end(), loop.begin);
}

/// Every other branch inside goes forward and stays inside, and none from outside lands past the top.
bool is_self_contained(const Code& code, const CountedLoop& loop) {
  const uint32_t first = code.graph.block_of[loop.begin], last = code.graph.block_of[loop.branch];
  for (uint32_t number = first; number <= last; ++number) {
    const BasicBlock& block = code.graph.blocks[number];
    for (const uint32_t next : block.successors) {
      if (number != last && (next <= number || next > last)) return false;
    }
    for (const uint32_t previous : block.predecessors) {
      if (number != first && (previous < first || previous > last)) return false;
    }
  }
  return true;
}

/// ptxas weighs a loop's size against what unrolling would gain. The weights are fitted to what it did with 283
/// generated loops, and predict 93% of those.
bool is_worth_unrolling(const Code& code, const CountedLoop& loop) {
  int size = 0;
  for (uint32_t i = loop.begin; i < loop.branch; ++i) {
    const Instruction& instruction = code.body[i];
    const std::string& opcode = instruction.opcode;
    if (instruction.no_unroll || parts_shared_accesses(instruction) || is_ordered(instruction)) return false;
    for (const char* never : {"atom", "red", "div", "rem", "shfl", "vote", "match", "redux", "brx", "ret", "exit"}) {
      if (opcode == never) return false;
    }
    size += opcode == "st" ? 5 : opcode == "bra" ? 3 : opcode == "ld" && instruction.space() == Space::shared ? -1 : 1;
  }
  return size < 40;
}

bool touches_memory(const Code& code, const CountedLoop& loop) {
  return std::any_of(&code.body[loop.begin], &code.body[loop.branch], [](const Instruction& instruction) {
    return address_of(instruction) != nullptr && instruction.space() <= Space::shared;
  });
}

/// Only in the last block is an instruction sure to run in every iteration.
void find_steps(const Code& code, CountedLoop& loop) {
  for (uint32_t i = code.graph.blocks[code.graph.block_of[loop.branch]].begin; i < loop.branch; ++i) {
    const Instruction& add = code.body[i];
    const std::vector<Operand>& operands = add.operands;
    if (add.opcode != "add" || add.guard || add.modifiers.size() != 1 || operands.size() != 3) continue;
    const bool adds_to_itself = operands[0].kind == Kind::reg && operands[1].kind == Kind::reg &&
                                operands[0].index == operands[1].index && operands[2].kind == Kind::integer;
    const bool integer = add.has("s32") || add.has("s64");
    if (adds_to_itself && integer && count_inside(code.writers[operands[0].index], loop) == 1) {
      loop.steps[operands[0].index] = i;
    }
  }
}

bool find_test(const Code& code, CountedLoop& loop) {
  const Operand& guard = *code.body[loop.branch].guard;
  const Instruction* const test = code.only_definition(guard);
  if (test == nullptr || guard.negated || code.readers[guard.index].size() != 1) return false;
  loop.test = static_cast<uint32_t>(test - code.body.data());
  if (code.graph.block_of[loop.test] != code.graph.block_of[loop.branch]) return false;
  if (test->opcode != "setp" || test->modifiers.size() != 2 || test->operands.size() != 3) return false;
  const Operand &counter = test->operands[1], &bound = test->operands[2];
  if (test->operands[0].kind != Kind::reg || counter.kind != Kind::reg || !loop.steps.contains(counter.index))
    return false;
  if (!test->has("s32") || !code.body[loop.steps[counter.index]].has("s32")) return false;
  const bool fixed = bound.kind == Kind::integer
                         ? bound.value == static_cast<int32_t>(bound.value)
                         : bound.kind == Kind::reg && count_inside(code.writers[bound.index], loop) == 0;
  const int64_t step = code.body[loop.steps[counter.index]].operands[2].value;
  const bool approaches = step > 0 ? test->has("lt") : step < 0 && (test->has("gt") || test->has("ne"));
  return fixed && approaches && step == static_cast<int32_t>(step);
}

}  // namespace

std::vector<CountedLoop> loops_to_unroll(const Code& code) {
  std::vector<CountedLoop> loops;
  for (uint32_t i = 0; i < code.body.size(); ++i) {
    const Instruction& branch = code.body[i];
    if (branch.opcode != "bra" || !branch.guard || branch.operands.empty() || branch.operands[0].kind != Kind::label)
      continue;
    CountedLoop loop{.begin = branch.operands[0].index, .branch = i};
    if (loop.begin >= i || i - loop.begin > kLongestLoop) continue;
    // A loop that makes no counted access may as well stay as it is.
    if (!touches_memory(code, loop) || !is_self_contained(code, loop) || !is_worth_unrolling(code, loop)) continue;
    find_steps(code, loop);
    if (find_test(code, loop)) loops.push_back(std::move(loop));
  }
  return loops;
}

}  // namespace warplab::ptx
