#include "grader/ptx/rewrites/addresses.hpp"

#include <algorithm>

namespace warplab::ptx {
namespace {

using Kind = Operand::Kind;

constexpr uint32_t kWidest = 16;

uint32_t alignment_of_number(uint64_t number) { return number % kWidest == 0 ? kWidest : number & -number; }

bool is_integer_arithmetic(const Instruction& instruction) {
  const std::vector<Type> types = instruction.types();
  return !types.empty() && std::all_of(types.begin(), types.end(), is_integer) && !instruction.has("sat") &&
         !instruction.has("hi") && instruction.operands[0].kind == Kind::reg;
}

}  // namespace

Addresses::Addresses(const Code& code, const SharedLayout& layout)
    : code_(code), layout_(layout), alignments_(code.function.registers.size(), kWidest) {
  // From the hope that everything is aligned down to what holds, so that a loop keeps the alignment of its step.
  std::vector<uint32_t> pending(code.body.size());
  for (uint32_t i = 0; i < pending.size(); ++i) pending[i] = pending.size() - 1 - i;
  while (!pending.empty()) {
    const Instruction& instruction = code.body[pending.back()];
    pending.pop_back();
    for (const uint32_t reg : instruction.registers_written()) {
      const uint32_t alignment = alignment_after(instruction);
      if (alignment >= alignments_[reg]) continue;
      alignments_[reg] = alignment;
      pending.insert(pending.end(), code.readers[reg].begin(), code.readers[reg].end());
    }
  }
}

uint32_t Addresses::alignment_of(const Operand& operand) const {
  if (operand.kind == Kind::reg) return alignments_[operand.index];
  if (operand.kind == Kind::integer) return alignment_of_number(operand.value);
  if (operand.kind != Kind::variable && operand.kind != Kind::global) return 1;
  // Not its declared alignment: ptxas knows where it has put it.
  const int32_t owner = operand.kind == Kind::global ? -1 : static_cast<int32_t>(code_.index);
  for (const SharedLayout::Placement& placed : layout_.placements) {
    if (placed.function == owner && placed.variable == operand.index) {
      return alignment_of_number(placed.offset + operand.value);
    }
  }
  return 1;
}

uint32_t Addresses::alignment_after(const Instruction& instruction) const {
  if (!is_integer_arithmetic(instruction)) return 1;
  const std::vector<Operand>& operands = instruction.operands;
  const auto of = [&](size_t i) { return i < operands.size() ? alignment_of(operands[i]) : 1; };
  const std::string& opcode = instruction.opcode;
  if (opcode == "mov" || opcode == "cvt" || opcode == "neg") return of(1);
  if (opcode == "add" || opcode == "sub" || opcode == "or" || opcode == "xor" || opcode == "selp") {
    return std::min(of(1), of(2));
  }
  if (opcode == "and") return std::max(of(1), of(2));
  if (opcode == "mul") return std::min(of(1) * of(2), kWidest);
  if (opcode == "mad") return std::min(of(1) * of(2), of(3));
  if (opcode == "shl" && operands.size() == 3) {
    const uint64_t shift = operands[2].kind == Kind::integer ? operands[2].value : 0;
    return std::min(of(1) << std::min<uint64_t>(shift, 4), kWidest);
  }
  return 1;
}

SplitAddress Addresses::split(const Operand& address) const {
  const Operand* base = &address.items[0];
  uint64_t offset = address.value;
  // Bounded, as hand-written PTX may define registers in a circle.
  for (int steps = 0; steps < 64; ++steps) {
    const Instruction* const definition = code_.only_definition(*base);
    if (definition == nullptr || !is_integer_arithmetic(*definition)) break;
    const std::vector<Operand>& operands = definition->operands;
    const bool moves = definition->opcode == "mov" && operands.size() == 2 && operands[1].kind != Kind::special &&
                       operands[1].kind != Kind::vector;
    const bool adds = definition->opcode == "add" && operands.size() == 3 && operands[2].kind == Kind::integer;
    if (!moves && !adds) break;
    if (adds) offset += operands[2].value;
    base = &operands[1];
  }
  const Operand bare{.kind = base->kind, .index = base->index};
  return {{base->kind, base->index}, static_cast<int64_t>(offset + base->value), alignment_of(bare)};
}

}  // namespace warplab::ptx
