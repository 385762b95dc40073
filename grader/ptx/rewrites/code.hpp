#pragma once

#include <cstdint>
#include <vector>

#include "grader/ptx/flow_graph.hpp"
#include "grader/ptx/module.hpp"

namespace warplab::ptx {

/// A function with what every rule asks of it: its blocks, and where each register is written and read.
struct Code {
  explicit Code(const Function& whole);

  /// nvcc writes most registers once. Null for the others, which are loop variables and the like.
  const Instruction* only_definition(const Operand& operand) const;

  /// What a register was given by its one `mov`, such as a constant; otherwise the operand itself.
  const Operand& through_move(const Operand& operand) const;

  const Function& function;
  const std::vector<Instruction>& body;
  const FlowGraph graph;
  std::vector<std::vector<uint32_t>> writers, readers;  ///< For each register, indices of `body`, in order.
};

struct Loop {
  uint32_t begin = 0, branch = 0;  ///< Indices of its first instruction and of the branch back to it.
};

/// One for each branch backwards, in order.
std::vector<Loop> loops_of(const Code& code);

/// A `bra` to a label; conditional or not.
bool is_branch(const Instruction& instruction);

/// Where control really goes from here, past any unconditional branch.
uint32_t destination(const Code& code, uint32_t index);

/// The `[address]` of a load, a store or an atomic; null if it has none.
const Operand* address_of(const Instruction& instruction);

/// Bytes a lane.
uint32_t access_width(const Instruction& instruction);

bool is_store(const Instruction& instruction);

/// A load or a store that may be counted, and of a width that the machine code can show.
bool is_rewritable_access(const Instruction& instruction);

/// Whether the instruction only computes its result from its operands.
bool is_pure(const Instruction& instruction);

inline Operand reg(uint32_t index) { return {.kind = Operand::Kind::reg, .index = index}; }

inline Operand opposite(Operand predicate) {
  predicate.negated = !predicate.negated;
  return predicate;
}

inline Operand add_register(std::vector<Type>& registers, Type type) {
  registers.push_back(type);
  return reg(registers.size() - 1);
}

inline Operand number(uint64_t value) { return {.kind = Operand::Kind::integer, .value = static_cast<int64_t>(value)}; }

/// Calls `change` on the index of each operand of this kind, however deeply nested.
template <class Change>
void for_each_of_kind(Operand& operand, Operand::Kind kind, Change change) {
  if (operand.kind == kind) change(operand.index);
  for (Operand& item : operand.items) for_each_of_kind(item, kind, change);
}

}  // namespace warplab::ptx
