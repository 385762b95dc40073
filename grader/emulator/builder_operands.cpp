// How a Builder turns operands into slots.

#include <cstring>

#include "grader/emulator/address_map.hpp"
#include "grader/emulator/builder.hpp"
#include "grader/emulator/ops/translations.hpp"
#include "grader/ptx/literals.hpp"

namespace warplab::emulator {

using Kind = ptx::Operand::Kind;
using ptx::Type;

const ptx::Operand& Builder::operand(size_t i) const {
  require(i < operand_count());
  return instruction().operands[i];
}

std::span<const ptx::Operand> Builder::elements(size_t i, uint32_t length) const {
  const ptx::Operand& whole = operand(i);
  const std::span<const ptx::Operand> items = whole.kind == Kind::vector ? whole.items : std::span(&whole, 1);
  require(items.size() == length);
  return items;
}

Slot Builder::temporary(Type type) {
  draft_.register_bytes.push_back(slot_bytes(type));
  return static_cast<Slot>(draft_.register_bytes.size() - 1) * 2;
}

std::vector<Slot> Builder::halves(size_t i) {
  require(operand(i).kind == Kind::reg && function_.registers[operand(i).index] == Type::b128);
  std::vector<Slot>& slots = halves_[operand(i).index];
  if (slots.empty()) slots = {temporary(Type::b64), temporary(Type::b64)};
  return slots;
}

Slot Builder::new_constant(Type type) {
  std::vector<CacheLine>& pool = program().constants;
  const size_t line = pool.size();
  pool.resize(line + round_up(slot_bytes(type), sizeof(CacheLine)) / sizeof(CacheLine));
  return static_cast<Slot>(line * sizeof(CacheLine) + 1);
}

Slot Builder::constant(uint64_t bits, Type type) {
  if (type == Type::pred) bits = bits ? ~uint64_t{0} : 0;
  const auto [entry, fresh] = linkage_.constants.try_emplace({slot_bytes(type), bits});
  if (fresh) {
    entry->second = new_constant(type);
    broadcast(program().constants, entry->second, type, bits);
  }
  return entry->second;
}

Slot Builder::argument(uint32_t variable, int64_t offset, Type type) {
  require(type != Type::pred && offset >= 0 && uint64_t(offset) + size_of(type) <= function_.variables[variable].size);
  const Slot slot = new_constant(type);
  program().argument_slots.push_back(
      {slot, static_cast<uint32_t>(parameter_offsets(function_)[variable] + offset), type});
  return slot;
}

Slot Builder::carry_flag() {
  if (!carry_) carry_ = temporary(Type::u32);
  return *carry_;
}

std::span<const Slot> Builder::factors_of(size_t multiply, Type type) {
  const auto found = factors_.find(multiply);
  if (found == factors_.end()) return {};
  if (found->second.empty()) found->second = {temporary(type), temporary(type)};
  require(draft_.register_bytes[found->second[0] / 2] == slot_bytes(type));
  return found->second;
}

StackVariable Builder::stack_variable(const ptx::Operand& operand) const {
  require(operand.kind == Kind::variable);
  return stack_[operand.index];
}

Slot Builder::converted(Slot slot, Type from, Type to) {
  if (slot_bytes(from) == slot_bytes(to)) return slot;
  require(from != Type::pred && to != Type::pred);
  const Slot changed = temporary(to);
  if (slot_bytes(to) > slot_bytes(from)) {
    ops::emit_extension(*this, changed, slot, false);
  } else {
    ops::emit_truncation(*this, changed, slot);
  }
  return changed;
}

Slot Builder::address_of(const ptx::Operand& symbol, Type type) {
  if (symbol.kind == Kind::function) return constant(function_address(symbol.index), type);
  const bool own = symbol.kind == Kind::variable;
  const ptx::Variable& variable = (own ? function_.variables : program().module->variables)[symbol.index];
  uint64_t address = symbol.value;
  if (variable.space == ptx::Space::shared) {
    const auto found = linkage_.shared_addresses.find({own ? function_index_ : -1, symbol.index});
    require(found != linkage_.shared_addresses.end());
    return constant(address + found->second, type);
  }
  if (!own) return constant(address + linkage_.variables[symbol.index], type);
  if (function_.is_kernel && symbol.index < function_.parameters.size()) {
    return constant(address + kArgumentWindow + parameter_offsets(function_)[symbol.index], type);
  }
  require(variable.space == ptx::Space::local || variable.space == ptx::Space::param);
  address += stack_[symbol.index].offset;
  if (function_.is_kernel) return constant(address, type);
  const Slot slot = temporary(Type::u64);
  emit(ops::stack_address, {slot}, {}).immediate = static_cast<int64_t>(address);
  return converted(slot, Type::u64, type);
}

Slot Builder::source(const ptx::Operand& operand, Type type) {
  switch (operand.kind) {
    case Kind::reg: {
      require(function_.registers[operand.index] != Type::b128 && operand.value == 0);
      const Slot slot = converted(operand.index * 2, function_.registers[operand.index], type);
      require(!operand.negated || type == Type::pred);
      return operand.negated ? ops::emit_negation(*this, slot) : slot;
    }
    case Kind::integer:
    case Kind::f32:
    case Kind::f64: return constant(ptx::literal_bits(operand, type), type);
    case Kind::variable:
    case Kind::global:
    case Kind::function: return address_of(operand, type);
    case Kind::special: {
      const Slot slot = temporary(type);
      ops::emit_special(*this, slot, operand.name, type);
      return slot;
    }
    default: throw Unsupported{};
  }
}

Slot Builder::result(const ptx::Operand& operand, Type type) {
  if (operand.kind == Kind::sink) return temporary(type);
  require(operand.kind == Kind::reg);
  const Type held = function_.registers[operand.index];
  if (slot_bytes(held) == slot_bytes(type) && held != Type::b128) return operand.index * 2;
  require(type != Type::pred && slot_bytes(held) > slot_bytes(type));
  extensions_.push_back({operand.index * 2, temporary(type), is_signed(type)});
  return extensions_.back().from;
}

}  // namespace warplab::emulator
