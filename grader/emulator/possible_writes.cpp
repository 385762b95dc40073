#include "grader/emulator/possible_writes.hpp"

#include <bit>

#include "grader/ptx/rewrites/code.hpp"

namespace warplab::emulator {
namespace {

using Kind = ptx::Operand::Kind;
using ptx::Space;

/// A bit for each word of the arguments that a value may derive from.
using Origins = uint64_t;
constexpr Origins kUnknown = Origins{1} << 63;

bool writes_to(Space space, const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const bool may_be_there = instruction.space() == space || instruction.space() == Space::generic;
  const bool stores =
      ptx::is_store(instruction) || opcode == "discard" || (opcode == "wmma" && instruction.has("store"));
  return may_be_there && (stores || opcode == "atom" || opcode == "red" || instruction.has("bulk_group"));
}

Origins origins_of_load(const ptx::Instruction& load, const ptx::Function& kernel) {
  const std::vector<ptx::Type> types = load.types();
  const uint64_t bytes = types.empty() ? 0 : uint64_t{size_of(types[0])} * load.vector_length();
  if (bytes < 8) return 0;
  const ptx::Operand& address = load.operands.back();
  const bool from_arguments = load.space() == Space::param && address.kind == Kind::address &&
                              address.items[0].kind == Kind::variable &&
                              address.items[0].index < kernel.parameters.size();
  if (!from_arguments) return is_float(types[0]) ? 0 : kUnknown;
  const uint64_t word = (static_cast<uint64_t>(address.value) + parameter_offsets(kernel)[address.items[0].index]) / 8;
  return word < 55 ? ((Origins{1} << bytes / 8) - 1) << word : kUnknown;
}

bool is_barrier_for_all(const ptx::Instruction& instruction) {
  return (instruction.opcode == "bar" || instruction.opcode == "barrier") && instruction.has("sync") &&
         !instruction.has("warp") && !instruction.guard && instruction.operands.size() == 1;
}

}  // namespace

bool only_reads_shared_after(const ptx::Function& function, size_t instruction) {
  std::vector<bool> seen(function.body.size());
  std::vector<size_t> starts{instruction + 1};
  while (!starts.empty()) {
    size_t at = starts.back();
    starts.pop_back();
    for (; at < seen.size() && !seen[at] && !is_barrier_for_all(function.body[at]); ++at) {
      seen[at] = true;
      const ptx::Instruction& next = function.body[at];
      const std::string& opcode = next.opcode;
      const bool unknown = opcode == "call" || opcode == "brx" || (opcode == "ret" && !function.is_kernel);
      if (unknown || opcode == "cp" || opcode == "mbarrier" || writes_to(Space::shared, next)) return false;
      if (opcode == "bra" && !next.operands.empty()) starts.push_back(next.operands[0].index);
      if (!next.guard && (opcode == "bra" || opcode == "ret" || opcode == "exit")) break;
    }
  }
  return true;
}

std::optional<std::vector<uint32_t>> written_pointers(const ptx::Module& module, const ptx::Function& kernel) {
  std::vector<Origins> origins(kernel.registers.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (const ptx::Instruction& instruction : kernel.body) {
      if (!instruction.has_result()) continue;
      Origins from = 0;
      if (instruction.opcode == "ld" || instruction.opcode == "ldu" || instruction.opcode == "atom") {
        from = origins_of_load(instruction, kernel);
      } else {
        for (const uint32_t reg : instruction.registers_read()) from |= origins[reg];
      }
      for (const uint32_t reg : instruction.registers_written()) {
        if (kernel.registers[reg] == ptx::Type::pred) continue;
        changed |= (from & ~origins[reg]) != 0;
        origins[reg] |= from;
      }
    }
  }

  Origins written = 0;
  for (const ptx::Instruction& instruction : kernel.body) {
    if (instruction.opcode == "sust") return std::nullopt;  // A surface's handle does not show its array.
    for (const ptx::Operand& operand : instruction.operands) {
      if (operand.kind == Kind::address && operand.items[0].kind == Kind::reg &&
          writes_to(Space::global, instruction)) {
        written |= origins[operand.items[0].index];
      }
      const bool calls_code =
          operand.kind == Kind::function ? module.functions[operand.index].defined : operand.kind == Kind::reg;
      if (instruction.opcode == "call" && calls_code) return std::nullopt;
    }
  }
  if (written & kUnknown) return std::nullopt;
  std::vector<uint32_t> offsets;
  for (; written != 0; written &= written - 1) offsets.push_back(std::countr_zero(written) * 8);
  return offsets;
}

}  // namespace warplab::emulator
