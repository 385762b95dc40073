#include "grader/ptx/rewrites/code.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace warplab::ptx {

Code::Code(const Function& whole)
    : function(whole),
      body(function.body),
      graph(flow_graph(function)),
      writers(function.registers.size()),
      readers(function.registers.size()) {
  for (uint32_t i = 0; i < body.size(); ++i) {
    for (const uint32_t reg : body[i].registers_written()) writers[reg].push_back(i);
    for (const uint32_t reg : body[i].registers_read()) readers[reg].push_back(i);
  }
}

const Instruction* Code::only_definition(const Operand& operand) const {
  if (operand.kind != Operand::Kind::reg || writers[operand.index].size() != 1) return nullptr;
  const Instruction& definition = body[writers[operand.index][0]];
  return definition.guard ? nullptr : &definition;
}

const Operand& Code::through_move(const Operand& operand) const {
  const Instruction* const definition = only_definition(operand);
  const bool moved = definition != nullptr && definition->opcode == "mov" && definition->operands.back().items.empty();
  return moved ? definition->operands.back() : operand;
}

std::vector<Loop> loops_of(const Code& code) {
  std::vector<Loop> loops;
  for (uint32_t i = 0; i < code.body.size(); ++i) {
    if (is_branch(code.body[i]) && code.body[i].operands[0].index < i)
      loops.push_back({code.body[i].operands[0].index, i});
  }
  return loops;
}

bool is_branch(const Instruction& instruction) {
  return instruction.opcode == "bra" && instruction.operands.size() == 1 &&
         instruction.operands[0].kind == Operand::Kind::label;
}

uint32_t destination(const Code& code, uint32_t index) {
  const Instruction& first = code.body[index];
  return is_branch(first) && !first.guard ? first.operands[0].index : index;
}

const Operand* address_of(const Instruction& instruction) {
  for (const Operand& operand : instruction.operands) {
    if (operand.kind == Operand::Kind::address && operand.items.size() == 1) return &operand;
  }
  return nullptr;
}

uint32_t access_width(const Instruction& instruction) {
  if (instruction.has("m8n8")) return 16;
  const std::vector<Type> types = instruction.types();
  return types.empty() ? 0 : size_of(types.back()) * instruction.vector_length();
}

bool is_store(const Instruction& instruction) { return instruction.opcode == "st" || instruction.opcode == "stmatrix"; }

bool is_rewritable_access(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return (opcode == "ld" || opcode == "ldu" || opcode == "ldmatrix" || is_store(instruction)) &&
         instruction.space() <= Space::shared && address_of(instruction) != nullptr && access_width(instruction) <= 16;
}

bool is_pure(const Instruction& instruction) {
  static constexpr auto kPure = std::to_array<std::string_view>(
      {"abs", "add", "and", "bfe",  "bfi", "cvt",  "cvta", "div", "fma", "mad", "max",  "min", "mov", "mul",
       "neg", "not", "or",  "prmt", "rem", "selp", "setp", "shf", "shl", "shr", "sqrt", "sub", "xor"});
  if (instruction.opcode == "ld") return instruction.space() == Space::param;
  return instruction.has_result() && !instruction.has("cc") &&
         std::find(kPure.begin(), kPure.end(), instruction.opcode) != kPure.end();
}

}  // namespace warplab::ptx
