#pragma once

#include <string>
#include <utility>
#include <vector>

#include "grader/ptx/rewrites/code.hpp"
#include "grader/ptx/rewrites/machine_code.hpp"

namespace warplab::ptx {

/// The instructions that take the place of one. They have its guard and its lines.
class Expansion {
 public:
  Expansion(const Instruction& original, std::vector<Type>& registers) : original(original), registers_(registers) {}

  /// Adds one that has a machine instruction of its own.
  void add(std::string opcode, std::vector<std::string> modifiers, std::vector<Operand> operands) {
    instructions.push_back({std::move(opcode), std::move(modifiers), std::move(operands), original.guard,
                            original.where, original.origin});
  }
  void add_incidental(std::string opcode, std::vector<std::string> modifiers, std::vector<Operand> operands) {
    add(std::move(opcode), std::move(modifiers), std::move(operands));
    instructions.back().incidental = true;
  }
  /// Adds an incidental one, and returns the new register that has its result.
  Operand compute(Type type, std::string opcode, std::vector<std::string> modifiers, std::vector<Operand> sources) {
    Operand result = fresh(type);
    sources.insert(sources.begin(), result);
    add_incidental(std::move(opcode), std::move(modifiers), std::move(sources));
    return result;
  }
  Operand fresh(Type type) { return add_register(registers_, type); }
  bool is_narrow(const Operand& operand) const {
    return operand.kind == Operand::Kind::reg && size_of(registers_[operand.index]) < 8;
  }

  const Instruction& original;
  std::vector<Instruction> instructions;

 private:
  std::vector<Type>& registers_;
};

/// `{a, b}`, from a part of a longer one.
inline Operand vector_of(const std::vector<Operand>& items, size_t first, size_t count) {
  const auto begin = items.begin() + static_cast<ptrdiff_t>(first);
  return {.kind = Operand::Kind::vector, .items = {begin, begin + static_cast<ptrdiff_t>(count)}};
}

// Each of these adds nothing for a form that wmma does not have.

/// wmma.load and wmma.store become loads, stores and ldmatrix.
void expand_wmma_access(Expansion& expansion, const MachineCode& machine);
/// wmma.mma becomes one, two or four mma.
void expand_wmma_product(Expansion& expansion);

}  // namespace warplab::ptx
