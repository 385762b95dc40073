#include <optional>

#include "grader/ptx/rewrites/rules.hpp"
#include "grader/ptx/rewrites/uniformity.hpp"

namespace warplab::ptx {
namespace {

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

}  // namespace

void aggregate_atomics(const Code& code, std::vector<Rewrite>& rewrites) {
  std::optional<std::vector<bool>> varying;
  const auto is_uniform = [&](const Operand& operand) {
    if (!varying) varying = varying_registers(code);
    return operand.kind != Operand::Kind::reg || !(*varying)[operand.index];
  };
  for (uint32_t i = 0; i < code.body.size(); ++i) {
    const Instruction& atomic = code.body[i];
    if (atomic.opcode != "atom" && atomic.opcode != "red") continue;
    const Operand* const address = address_of(atomic);
    if (address == nullptr || atomic.space() == Space::generic || !is_uniform(address->items[0])) continue;
    rewrites[i].aggregated = can_combine(code, atomic, is_uniform(atomic.operands.back()));
  }
}

}  // namespace warplab::ptx
