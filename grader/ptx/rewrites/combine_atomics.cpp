#include <algorithm>
#include <optional>

#include "grader/ptx/rewrites/rules.hpp"
#include "grader/ptx/rewrites/uniformity.hpp"

namespace warplab::ptx {
namespace {

using MachineKind = MachineCode::Kind;

bool is_all_ones(const Code& code, const Operand& operand) {
  const Operand& value = code.through_move(operand);
  return value.kind == Operand::Kind::integer && static_cast<uint32_t>(value.value) == UINT32_MAX;
}

/// A sum of equal values is a product, and any other 32-bit combination is a warp reduction. Old values can be handed
/// back to each lane only for a sum.
bool can_combine(const Code& code, const Instruction& atomic, bool same_value) {
  const std::vector<Type> types = atomic.types();
  if (types.size() != 1 || !is_integer(types[0])) return false;
  if (atomic.has("inc")) return is_all_ones(code, atomic.operands.back());
  if (atomic.has("add")) return same_value || size_of(types[0]) == 4;
  if (atomic.has("exch") || atomic.has("cas") || atomic.has("dec") || size_of(types[0]) != 4) return false;
  const std::vector<uint32_t> results = atomic.registers_written();
  return results.empty() || code.readers[results[0]].empty();
}

/// Whether the block has another atomic like this one that is in the machine code.
bool has_twin(const Code& code, const MachineCode& machine, uint32_t index) {
  const BasicBlock& block = code.graph.blocks[code.graph.block_of[index]];
  return std::any_of(code.body.begin() + block.begin, code.body.begin() + block.end, [&](const Instruction& other) {
    return other.spelling() == code.body[index].spelling() &&
           !machine.made_from(other.origin, MachineKind::atomic).empty();
  });
}

}  // namespace

void combine_atomics(const Code& code, const MachineCode& machine, Edits& edits) {
  std::optional<std::vector<bool>> varying;
  const auto is_uniform = [&](const Operand& operand) {
    if (!varying) varying = varying_registers(code);
    return operand.kind != Operand::Kind::reg || !(*varying)[operand.index];
  };
  for (uint32_t i = 0; i < code.body.size(); ++i) {
    const Instruction& atomic = code.body[i];
    if (atomic.opcode != "atom" && atomic.opcode != "red") continue;
    const Operand* const address = address_of(atomic);
    if (address == nullptr || atomic.space() == Space::generic) continue;
    const std::vector<uint32_t> made = machine.made_from(atomic.origin, MachineKind::atomic);
    if (made.empty() && has_twin(code, machine, i)) edits.rewrites[i].requests = 0;
    // Atomics in a row share one vote, so the rule decides where there is none. The lane that is left needs picking
    // out.
    const bool picks_a_lane =
        made.empty() || machine[made[0]].conditional || !machine.made_from(atomic.origin, MachineKind::branch).empty();
    edits.rewrites[i].aggregated = !machine.made_from(atomic.origin, MachineKind::combine).empty() ||
                                   (picks_a_lane && is_uniform(address->items[0]) &&
                                    can_combine(code, atomic, is_uniform(atomic.operands.back())));
  }
}

}  // namespace warplab::ptx
