#include "grader/emulator/idioms.hpp"

#include <algorithm>

namespace warplab::emulator {
namespace {

using Kind = ptx::Operand::Kind;

bool writes_any(const ptx::Instruction& instruction, const std::vector<bool>& registers) {
  const std::vector<uint32_t> written = instruction.registers_written();
  return std::any_of(written.begin(), written.end(), [&](uint32_t reg) { return registers[reg]; });
}

/// Adds the registers that these are computed from, through the instructions that `follows` accepts.
template <class Follows>
void add_sources(const ptx::Function& function, std::vector<bool>& registers, Follows follows) {
  for (bool changed = true; changed;) {
    changed = false;
    for (auto instruction = function.body.rbegin(); instruction != function.body.rend(); ++instruction) {
      if (!follows(instruction->opcode) || !writes_any(*instruction, registers)) continue;
      for (const uint32_t reg : instruction->registers_read()) {
        changed |= !registers[reg];
        registers[reg] = true;
      }
    }
  }
}

bool branches_back(const ptx::Function& function, size_t at) {
  const ptx::Instruction& branch = function.body[at];
  return branch.opcode == "bra" && !branch.operands.empty() && branch.operands[0].index <= at;
}

bool spins_on_volatile(const ptx::Function& function) {
  const auto is_volatile_load = [](const ptx::Instruction& i) { return i.opcode == "ld" && i.has("volatile"); };
  if (std::none_of(function.body.begin(), function.body.end(), is_volatile_load)) return false;
  std::vector<bool> decides_loop(function.registers.size());
  for (size_t at = 0; at + 1 < function.body.size(); ++at) {
    const auto& guard = function.body[at].guard;
    const bool ends_loop =
        branches_back(function, at) || (function.body[at].opcode == "bra" && branches_back(function, at + 1));
    if (guard && ends_loop) decides_loop[guard->index] = true;
  }
  add_sources(function, decides_loop, [](const std::string& opcode) { return opcode != "ld"; });
  return std::any_of(function.body.begin(), function.body.end(),
                     [&](const ptx::Instruction& i) { return is_volatile_load(i) && writes_any(i, decides_loop); });
}

}  // namespace

Idioms find_idioms(const ptx::Function& function) {
  Idioms idioms{spins_on_volatile(function), std::vector<bool>(function.registers.size())};
  for (const ptx::Instruction& swap : function.body) {
    if (swap.opcode == "atom" && swap.has("cas") && swap.operands.size() > 2 && swap.operands[2].kind == Kind::reg) {
      idioms.is_guess[swap.operands[2].index] = true;
    }
  }
  add_sources(function, idioms.is_guess, [](const std::string& opcode) { return opcode == "mov"; });
  return idioms;
}

}  // namespace warplab::emulator
