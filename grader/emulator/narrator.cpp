#include "grader/emulator/narrator.hpp"

#include "grader/analysis/observers.hpp"
#include "grader/device/journal.hpp"
#include "grader/emulator/address_map.hpp"
#include "grader/emulator/builder.hpp"
#include "grader/emulator/ops/addressing.hpp"
#include "grader/emulator/runner.hpp"
#include "grader/ptx/literals.hpp"

namespace warplab::emulator {
namespace {

using analysis::Scribe;
using device::Journal;

// In the journal, a call's parameters have one place for the caller and the callee alike: so far apart, by depth and
// by position, with the results before the arguments.
constexpr uint32_t kBytesOfCall = 1 << 20, kBytesOfParameter = 1 << 14, kMostResults = 4;

Scribe& scribe_of(const Warp& warp) { return warp.runner().observers.get<Scribe>(); }

const Op* tell_of_step(Warp& warp, const Op& op, Mask lanes) {
  scribe_of(warp).step(op.index, lanes, warp.frame().depth);
  return &op + 1;
}

/// `index` is the size of a lane's value, or 0 for a predicate.
const Op* tell_of_result(Warp& warp, const Op& op, Mask lanes) {
  for (uint32_t half = 0; half < (op.index == 8 ? 2U : 1U); ++half) {
    Scribe::Words words{};
    for (const int lane : Lanes(lanes)) {
      words[lane] = op.index == 0   ? has_lane(warp.predicate(op.slots[0]), lane)
                    : op.index == 8 ? warp.lanes_of<uint64_t>(op.slots[0])[lane] >> 32 * half
                                    : warp.lanes_of<uint32_t>(op.slots[0])[lane];
    }
    scribe_of(warp).result(words, lanes);
  }
  return &op + 1;
}

/// What the two ops below know of their access. It is kept in `index`.
struct OwnAccess {
  uint8_t width;
  AccessKind kind;
  bool local;  ///< Its addresses count from the start of local memory.
  bool wide_address;
};

const Op* tell_of_parameter(Warp& warp, const Op& op, Mask lanes) {
  const auto access = std::bit_cast<OwnAccess>(op.index);
  Scribe::Words offsets;
  offsets.fill(static_cast<uint32_t>(op.immediate) + warp.frame().depth * kBytesOfCall);
  scribe_of(warp).own_access(device::kParameterBuffer, access.kind, access.width, offsets, lanes);
  return &op + 1;
}

const Op* tell_of_local_or_constant(Warp& warp, const Op& op, Mask lanes) {
  const auto access = std::bit_cast<OwnAccess>(op.index);
  std::map<uint32_t, Mask> by_buffer;
  Scribe::Words offsets{};
  for (const int lane : Lanes(lanes)) {
    const Address address = op.immediate + (access.wide_address ? warp.lanes_of<uint64_t>(op.slots[0])[lane]
                                                                : warp.lanes_of<uint32_t>(op.slots[0])[lane]);
    if (access.local || in_window(address, kLocalWindow)) {
      offsets[lane] = static_cast<uint32_t>(address);
      by_buffer[device::kLocalBuffer] |= Mask{1} << lane;
    } else if (const Region* region = warp.runner().job().memory.nearest(address);
               region && region->constant() && region->holds(address, access.width)) {
      offsets[lane] = static_cast<uint32_t>(address - region->begin);
      by_buffer[scribe_of(warp).number_of(*region)] |= Mask{1} << lane;
    }
  }
  for (const auto& [buffer, some] : by_buffer)
    scribe_of(warp).own_access(buffer, access.kind, access.width, offsets, some);
  return &op + 1;
}

/// After one of these, the lanes may be elsewhere.
bool jumps(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return opcode == "bra" || opcode == "brx" || opcode == "call" || opcode == "ret" || opcode == "exit";
}

void flatten(const ptx::Operand& operand, std::vector<const ptx::Operand*>& all) {
  if (operand.items.empty()) all.push_back(&operand);
  for (const ptx::Operand& item : operand.items) flatten(item, all);
}

std::vector<const ptx::Operand*> results_of(const ptx::Instruction& instruction) {
  std::vector<const ptx::Operand*> results;
  if (instruction.has_result() && !jumps(instruction)) flatten(instruction.operands[0], results);
  return results;
}

}  // namespace

Narrator::Narrator(Builder& builder, Scribe* scribe) : b_(builder), scribe_(scribe) {
  if (!scribe_) return;
  const ptx::Function& function = b_.function();
  first_register_ = scribe_->number_registers(function.registers.size());
  const auto place = [&](uint32_t variable, size_t position, uint32_t calls) {
    parameters_[variable] = {static_cast<uint32_t>(position) * kBytesOfParameter, calls};
  };
  for (size_t i = 0; i < function.results.size(); ++i) place(function.results[i], i, 0);
  for (size_t i = 0; !function.is_kernel && i < function.parameters.size(); ++i)
    place(function.parameters[i], kMostResults + i, 0);
  for (const ptx::Instruction& instruction : function.body) {
    for (size_t i = 0; instruction.opcode == "call" && i < instruction.operands.size(); ++i) {
      const std::vector<ptx::Operand>& items = instruction.operands[i].items;
      for (size_t k = 0; k < items.size(); ++k) {
        if (items[k].kind == ptx::Operand::Kind::variable) place(items[k].index, (i == 0 ? 0 : kMostResults) + k, 1);
      }
    }
  }
}

void Narrator::enter_instruction() {
  using Kind = ptx::Operand::Kind;
  const ptx::Instruction& instruction = b_.instruction();
  const std::vector<ptx::Type> types = instruction.types();
  const auto entered = [&](const ptx::Operand& operand) {
    Journal::Operand entry{.negated = operand.negated};
    if (operand.kind == Kind::reg) {
      const ptx::Type type = b_.function().registers[operand.index];
      entry.reg = first_register_ + operand.index;
      entry.wide = type != ptx::Type::pred && size_of(type) == 8;
    } else if (operand.kind == Kind::integer || operand.kind == Kind::f32 || operand.kind == Kind::f64) {
      const bool floating = !types.empty() && (types.back() == ptx::Type::f32 || types.back() == ptx::Type::f64);
      entry.bits = floating ? ptx::literal_bits(operand, types.back()) : operand.value;
    }
    return entry;
  };

  Journal::Instruction entry{instruction.opcode, instruction.modifiers};
  for (const ptx::Operand* result : results_of(instruction)) entry.results.push_back(entered(*result));
  for (size_t i = instruction.has_result() ? 1 : 0; i < instruction.operands.size(); ++i) {
    const bool address = instruction.operands[i].kind == Kind::address;
    entry.has_address |= address;
    std::vector<const ptx::Operand*> parts;
    flatten(instruction.operands[i], parts);
    for (const ptx::Operand* part : parts) (address ? entry.in_address : entry.sources).push_back(entered(*part));
  }
  if (instruction.guard) entry.guard = entered(*instruction.guard);
  entry.first_site = entry.end_site = static_cast<uint32_t>(b_.program().sites.size());
  const auto file = b_.program().module->files.find(instruction.where.file);
  entry.where = {file == b_.program().module->files.end() ? "" : file->second, instruction.where.line};
  scribe_->journal().instructions.push_back(std::move(entry));
}

void Narrator::tell_of_own_memory() {
  const ptx::Instruction& instruction = b_.instruction();
  const bool stores = instruction.opcode == "st";
  const ptx::Space space = instruction.space();
  if ((!stores && instruction.opcode != "ld") || space == ptx::Space::global || space == ptx::Space::shared) return;
  const size_t at = stores ? 0 : 1;
  Builder::require(!instruction.types().empty() && b_.operand(at).items.size() == 1);
  OwnAccess access{static_cast<uint8_t>(size_of(instruction.types().back()) * instruction.vector_length()),
                   stores ? AccessKind::store : AccessKind::load, space == ptx::Space::local};
  Op* op = nullptr;
  if (space == ptx::Space::param) {
    const ptx::Operand& base = b_.operand(at).items[0];
    const auto parameter = parameters_.find(base.index);
    if (base.kind != ptx::Operand::Kind::variable || parameter == parameters_.end()) return;
    op = &b_.emit(tell_of_parameter, {}, {});
    op->immediate =
        parameter->second.first + parameter->second.second * kBytesOfCall + b_.operand(at).value + base.value;
  } else {
    const ops::AddressOperand address = ops::address_operand(b_, at);
    access.wide_address = address.wide;
    op = &b_.emit(tell_of_local_or_constant, {}, {address.slot});
    op->immediate = address.offset;
  }
  op->index = std::bit_cast<uint32_t>(access);
  op->work = 0;
}

void Narrator::before_instruction() {
  if (!scribe_) return;
  const auto number = static_cast<uint32_t>(scribe_->journal().instructions.size());
  enter_instruction();
  if (jumps(b_.instruction())) {
    Op& op = b_.emit(tell_of_step, {}, {});
    op.guard = kUnguarded;
    op.index = number;
    op.work = 0;
  }
  try {
    tell_of_own_memory();
  } catch (const Unsupported&) {
    return;  // The instruction itself is about to be refused.
  }
}

void Narrator::after_instruction() {
  if (!scribe_ || jumps(b_.instruction()) || b_.instruction().opcode.starts_with("ptxas.")) return;
  std::vector<Journal::Instruction>& entries = scribe_->journal().instructions;
  entries.back().end_site = static_cast<uint32_t>(b_.program().sites.size());
  const auto emit = [&](Handler handler, const std::vector<Slot>& sources, size_t index) {
    Op& op = b_.emit(handler, {}, sources);
    op.index = static_cast<uint32_t>(index);
    op.work = 0;
  };
  emit(tell_of_step, {}, entries.size() - 1);
  for (const ptx::Operand* result : results_of(b_.instruction())) {
    const bool held = result->kind == ptx::Operand::Kind::reg && result->value == 0 &&
                      b_.function().registers[result->index] != ptx::Type::b128;
    const ptx::Type type = held ? b_.function().registers[result->index] : ptx::Type::b32;
    emit(tell_of_result, {held ? b_.source(*result, type) : b_.constant(0, type)},
         type == ptx::Type::pred ? 0 : size_of(type));
  }
}

}  // namespace warplab::emulator
