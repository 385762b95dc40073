#include "grader/ptx/rewrites/uniformity.hpp"

#include <algorithm>

namespace warplab::ptx {
namespace {

bool names_a_lane(const Operand& operand) {
  if (operand.kind != Operand::Kind::special) return false;
  return operand.name.starts_with("%tid") || operand.name.starts_with("%lane") || operand.name.starts_with("%clock");
}

/// Whether its result varies even when its operands do not.
bool is_source(const Code& code, const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "ld") {
    const Space space = instruction.space();
    if (space == Space::param) {
      const std::vector<uint32_t>& parameters = code.function.parameters;
      const Operand* const address = address_of(instruction);
      return !code.function.is_kernel || address == nullptr || address->items[0].kind != Operand::Kind::variable ||
             std::find(parameters.begin(), parameters.end(), address->items[0].index) == parameters.end();
    }
    return space == Space::local || space == Space::generic;
  }
  return opcode == "atom" || opcode == "call" || opcode == "elect" ||
         std::any_of(instruction.operands.begin(), instruction.operands.end(), names_a_lane);
}

class Analysis {
 public:
  explicit Analysis(const Code& code)
      : varying(code.function.registers.size()),
        code_(code),
        meeting_(reconvergence_points(code.function, code.graph)),
        diverges_(code.graph.blocks.size()) {
    for (const Instruction& instruction : code.body) {
      if (is_source(code, instruction)) vary_results(instruction);
    }
    while (!pending_.empty()) {
      const uint32_t reg = pending_.back();
      pending_.pop_back();
      for (const uint32_t reader : code.readers[reg]) spread(reg, reader);
    }
  }

  std::vector<bool> varying;

 private:
  void vary(uint32_t reg) {
    if (!varying[reg]) pending_.push_back(reg);
    varying[reg] = true;
  }

  void vary_results(const Instruction& instruction) {
    for (const uint32_t reg : instruction.registers_written()) vary(reg);
  }

  void spread(uint32_t reg, uint32_t reader) {
    const Instruction& instruction = code_.body[reader];
    const std::string& opcode = instruction.opcode;
    if (opcode == "bra" || opcode == "brx") return diverge(code_.graph.block_of[reader]);
    if (opcode == "vote" || opcode == "redux" || opcode == "bar" || opcode == "barrier") return;
    const bool broadcasts = opcode == "shfl" && instruction.has("idx") && instruction.operands.size() > 3 &&
                            code_.through_move(instruction.operands[2]).kind == Operand::Kind::integer;
    if (!broadcasts || instruction.operands[1].index != reg) vary_results(instruction);
  }

  /// Until lanes that part here meet again, each has its own idea of a register that is written more than once.
  void diverge(uint32_t branch) {
    if (diverges_[branch]) return;
    diverges_[branch] = true;
    const std::vector<BasicBlock>& blocks = code_.graph.blocks;
    if (meeting_[branch] == kNoBlock) return;
    std::vector<bool> seen(blocks.size());
    seen[meeting_[branch]] = true;
    for (std::vector<uint32_t> pending = blocks[branch].successors; !pending.empty();) {
      const uint32_t block = pending.back();
      pending.pop_back();
      if (seen[block]) continue;
      seen[block] = true;
      for (uint32_t i = blocks[block].begin; i < blocks[block].end; ++i) {
        for (const uint32_t reg : code_.body[i].registers_written()) {
          if (code_.writers[reg].size() > 1) vary(reg);
        }
      }
      pending.insert(pending.end(), blocks[block].successors.begin(), blocks[block].successors.end());
    }
  }

  const Code& code_;
  std::vector<uint32_t> meeting_, pending_;
  std::vector<bool> diverges_;
};

}  // namespace

std::vector<bool> varying_registers(const Code& code) { return Analysis(code).varying; }

}  // namespace warplab::ptx
