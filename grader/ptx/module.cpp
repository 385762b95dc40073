#include "grader/ptx/module.hpp"

#include <algorithm>
#include <array>

namespace warplab::ptx {
namespace {

void collect_registers(const Operand& operand, std::vector<uint32_t>& found) {
  if (operand.kind == Operand::Kind::reg) found.push_back(operand.index);
  for (const Operand& item : operand.items) collect_registers(item, found);
}

}  // namespace

bool Instruction::has(std::string_view modifier) const {
  return std::find(modifiers.begin(), modifiers.end(), modifier) != modifiers.end();
}

std::vector<Type> Instruction::types() const {
  std::vector<Type> found;
  for (const std::string& modifier : modifiers) {
    if (const auto type = type_named(modifier)) found.push_back(*type);
  }
  return found;
}

Space Instruction::space() const {
  for (const std::string& modifier : modifiers) {
    if (modifier == "global") return Space::global;
    if (modifier.starts_with("shared")) return Space::shared;
    if (modifier == "local") return Space::local;
    if (modifier == "const") return Space::constant;
    if (modifier.starts_with("param")) return Space::param;
  }
  return Space::generic;
}

uint32_t Instruction::vector_length() const { return has("v2") ? 2 : has("v4") ? 4 : has("v8") ? 8 : 1; }

std::string Instruction::spelling() const {
  std::string text = opcode;
  for (const std::string& modifier : modifiers) text += "." + modifier;
  return text;
}

bool Instruction::has_result() const {
  if (operands.empty() || operands[0].kind == Operand::Kind::address) return false;
  if (opcode == "call") return operands[0].kind == Operand::Kind::list;
  if (opcode == "bar" || opcode == "barrier") return has("red");
  static constexpr std::array<std::string_view, 5> kWithout{"bra", "brx", "nanosleep", "stackrestore", "pmevent"};
  return std::find(kWithout.begin(), kWithout.end(), opcode) == kWithout.end();
}

std::vector<uint32_t> Instruction::registers_written() const {
  std::vector<uint32_t> found;
  if (has_result()) collect_registers(operands[0], found);
  return found;
}

std::vector<uint32_t> Instruction::registers_read() const {
  std::vector<uint32_t> found;
  if (guard) collect_registers(*guard, found);
  for (size_t i = has_result() ? 1 : 0; i < operands.size(); ++i) collect_registers(operands[i], found);
  return found;
}

std::vector<uint32_t> parameter_offsets(const Function& kernel) {
  std::vector<uint32_t> offsets;
  uint32_t end = 0;
  for (const uint32_t index : kernel.parameters) {
    const Variable& parameter = kernel.variables[index];
    offsets.push_back((end + parameter.alignment - 1) / parameter.alignment * parameter.alignment);
    end = offsets.back() + static_cast<uint32_t>(parameter.size);
  }
  offsets.push_back(end);
  return offsets;
}

std::vector<uint32_t> reachable_functions(const Module& module, uint32_t function) {
  std::vector<uint32_t> found;
  std::vector<bool> seen(module.functions.size());
  const auto reach = [&](uint32_t index) {
    if (!seen[index]) found.push_back(index);
    seen[index] = true;
  };
  reach(function);
  for (size_t next = 0; next != found.size();) {
    for (const Instruction& instruction : module.functions[found[next++]].body) {
      if (instruction.opcode != "call" || instruction.operands.size() <= size_t{instruction.has_result()}) continue;
      const Operand& callee = instruction.operands[instruction.has_result() ? 1 : 0];
      if (callee.kind == Operand::Kind::function) {
        reach(callee.index);
        continue;
      }
      for (uint32_t i = 0; i < module.functions.size(); ++i) {
        if (!module.functions[i].is_kernel) reach(i);
      }
    }
  }
  return found;
}

}  // namespace warplab::ptx
