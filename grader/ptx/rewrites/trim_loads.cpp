#include <algorithm>
#include <bit>

#include "grader/ptx/rewrites/rules.hpp"

namespace warplab::ptx {
namespace {

/// For each register, whether anything that matters depends on it.
std::vector<bool> needed_registers(const Code& code) {
  std::vector<bool> needed(code.function.registers.size());
  std::vector<uint32_t> pending;
  const auto need_sources = [&](const Instruction& instruction) {
    for (const uint32_t reg : instruction.registers_read()) {
      if (!needed[reg]) pending.push_back(reg);
      needed[reg] = true;
    }
  };
  for (const Instruction& instruction : code.body) {
    if (!is_pure(instruction)) need_sources(instruction);
  }
  while (!pending.empty()) {
    const uint32_t reg = pending.back();
    pending.pop_back();
    for (const uint32_t writer : code.writers[reg]) need_sources(code.body[writer]);
  }
  return needed;
}

bool only_truncated(const Code& code, uint32_t reg) {
  return std::all_of(code.readers[reg].begin(), code.readers[reg].end(), [&](uint32_t reader) {
    const std::vector<Type> types = code.body[reader].types();
    return code.body[reader].opcode == "cvt" && types.size() == 2 && is_integer(types[0]) && is_integer(types[1]) &&
           size_of(types[0]) <= 4 && !code.body[reader].has("sat");
  });
}

/// A bit for each 4-byte word of the load that is needed. Narrower loads are one word.
uint32_t needed_words(const Code& code, const Instruction& load, const std::vector<bool>& needed) {
  const uint32_t size = element_size(load);
  const Operand& result = load.operands[0];
  const bool vector = result.kind == Operand::Kind::vector;
  uint32_t words = 0;
  for (uint32_t i = 0; i < (vector ? result.items.size() : 1) && i * size < 32; ++i) {
    const Operand& element = vector ? result.items[i] : result;
    if (element.kind != Operand::Kind::reg || !needed[element.index]) continue;
    const uint32_t count = size <= 4 || only_truncated(code, element.index) ? 1 : size / 4;
    words |= ((1U << count) - 1) << (i * size / 4);
  }
  return words;
}

}  // namespace

void trim_loads(const Code& code, std::vector<Rewrite>& rewrites) {
  const std::vector<bool> needed = needed_registers(code);
  for (uint32_t i = 0; i < code.body.size(); ++i) {
    const Instruction& load = code.body[i];
    if (load.opcode != "ld" || !is_pure(load) || load.space() > Space::shared) continue;
    const uint32_t words = needed_words(code, load, needed), width = access_width(load);
    const int first = std::countr_zero(words), count = std::popcount(words);
    Rewrite& rewrite = rewrites[i];
    if (words == 0) {
      rewrite.uncounted = true;
    } else if (width > 4 && width <= 16 && count <= 2 && words != (1U << width / 4) - 1) {
      const bool aligned_pair = count == 2 && (words == 0b0011 || words == 0b1100);
      rewrite.merged_width = aligned_pair ? 8 : 4;
      rewrite.merged_offset = 4 * first;
      if (count == 2 && !aligned_pair) rewrite.second_offset = 4 * (std::bit_width(words) - 1 - first);
    }
  }
}

}  // namespace warplab::ptx
