#include "grader/ptx/rewrites/code.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace warplab::ptx {

Code::Code(const Module& whole, uint32_t function_index)
    : module(whole),
      index(function_index),
      function(whole.functions[function_index]),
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

const Operand* address_of(const Instruction& instruction) {
  for (const Operand& operand : instruction.operands) {
    if (operand.kind == Operand::Kind::address && operand.items.size() == 1) return &operand;
  }
  return nullptr;
}

uint32_t element_size(const Instruction& instruction) {
  const std::vector<Type> types = instruction.types();
  return types.empty() ? 0 : size_of(types.back());
}

uint32_t access_width(const Instruction& instruction) {
  return element_size(instruction) * instruction.vector_length();
}

bool parts_shared_accesses(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "div" || opcode == "rem" || opcode == "rcp" || opcode == "sqrt") {
    const std::vector<Type> types = instruction.types();
    if (types.empty() || instruction.has("approx") || instruction.has("full")) return false;
    return is_float(types[0]) || size_of(types[0]) == 8;
  }
  return opcode == "bar" || opcode == "barrier" || opcode == "call" || opcode == "membar" || opcode == "fence" ||
         opcode == "cp" || opcode == "mbarrier";
}

bool is_pure(const Instruction& instruction) {
  static constexpr auto kPure = std::to_array<std::string_view>(
      {"abs", "add", "and", "bfe", "bfi",  "cvt", "cvta", "div",  "fma", "ld",  "ldu", "mad",  "max", "min", "mov",
       "mul", "neg", "not", "or",  "prmt", "rem", "selp", "setp", "shf", "shl", "shr", "sqrt", "sub", "xor"});
  return instruction.has_result() && !instruction.has("cc") && !is_ordered(instruction) &&
         std::find(kPure.begin(), kPure.end(), instruction.opcode) != kPure.end();
}

bool is_ordered(const Instruction& instruction) {
  return instruction.has("volatile") || instruction.has("relaxed") || instruction.has("acquire") ||
         instruction.has("release") || instruction.has("mmio");
}

}  // namespace warplab::ptx
