#include <algorithm>
#include <optional>

#include "grader/ptx/rewrites/rules.hpp"

namespace warplab::ptx {
namespace {

using Kind = Operand::Kind;

/// A loop of one block, which nvcc left rolled and ptxas will unroll.
class Loop {
 public:
  Loop(const Code& code, const BasicBlock& block) : code_(code), block_(block) {}

  /// It counts up or down to a bound, and nothing in it keeps shared loads apart.
  bool is_unrolled() const {
    const Instruction& branch = code_.body[block_.end - 1];
    const Instruction* const test = branch.guard ? code_.only_definition(*branch.guard) : nullptr;
    if (test == nullptr || test->opcode != "setp" || test->operands.size() != 3 || test->has("ne")) return false;
    if (stride(test->operands[1]).value_or(0) == 0 || stride(test->operands[2]) != 0) return false;
    return std::none_of(&code_.body[block_.begin], &branch, [](const Instruction& instruction) {
      return parts_shared_accesses(instruction) || (instruction.space() == Space::shared && instruction.opcode != "ld");
    });
  }

  /// `add r, r, constant`, the only change to r in the loop.
  bool is_step(uint32_t index) const {
    const Instruction& add = code_.body[index];
    return add.opcode == "add" && !add.guard && add.operands.size() == 3 && add.operands[0].kind == Kind::reg &&
           add.operands[1].kind == Kind::reg && add.operands[0].index == add.operands[1].index &&
           add.operands[2].kind == Kind::integer && writers_inside(add.operands[0].index).size() == 1;
  }

  /// How much the operand grows in an iteration, if that is a constant.
  std::optional<uint64_t> stride(const Operand& operand, int depth = 0) const {
    const std::vector<uint32_t> writers =
        operand.kind == Kind::reg ? writers_inside(operand.index) : std::vector<uint32_t>{};
    if (writers.empty()) return 0;
    const Instruction& writer = code_.body[writers[0]];
    if (is_step(writers[0])) return writer.operands[2].value;
    if (writers.size() > 1 || writer.operands.size() < 2 || depth == 8) return {};
    const std::optional<uint64_t> first = stride(writer.operands[1], depth + 1);
    if (writer.opcode == "mov") return first;
    if (!first || writer.operands.size() != 3) return {};
    const Operand& second = writer.operands[2];
    if (writer.opcode == "shl" && second.kind == Kind::integer) return *first << (second.value & 63);
    if (writer.opcode == "mul" && second.kind == Kind::integer) return *first * second.value;
    const std::optional<uint64_t> other = writer.opcode == "add" ? stride(second, depth + 1) : std::nullopt;
    return other ? std::optional(*first + *other) : std::nullopt;
  }

 private:
  std::vector<uint32_t> writers_inside(uint32_t reg) const {
    const std::vector<uint32_t>& all = code_.writers[reg];
    return {std::lower_bound(all.begin(), all.end(), block_.begin),
            std::lower_bound(all.begin(), all.end(), block_.end)};
  }

  const Code& code_;
  const BasicBlock& block_;
};

}  // namespace

// The unrolled loop has a tail of two iterations, so two is the most whose alignment ptxas can prove.
void pair_iterations(const Code& code, const SharedLayout& layout, std::vector<Rewrite>& rewrites) {
  std::vector<bool> doubled_steps(code.body.size());
  std::vector<uint32_t> walkers;  // Shared loads that read the next element each time round.
  for (uint32_t number = 0; number < code.graph.blocks.size(); ++number) {
    const BasicBlock& block = code.graph.blocks[number];
    const Loop loop(code, block);
    if (std::count(block.successors.begin(), block.successors.end(), number) == 0 || !loop.is_unrolled()) continue;
    for (uint32_t i = block.begin; i < block.end; ++i) {
      const Instruction& load = code.body[i];
      doubled_steps[i] = loop.is_step(i);
      const Operand* const address = address_of(load);
      if (load.space() != Space::shared || address == nullptr || load.guard || is_ordered(load)) continue;
      const uint32_t width = access_width(load);
      const bool plain = !rewrites[i].uncounted && rewrites[i].merged_width == 0 && element_size(load) >= 4;
      if (plain && width <= 8 && loop.stride(address->items[0]) == width) walkers.push_back(i);
    }
  }
  if (walkers.empty()) return;

  const Addresses every_other(code, layout, std::move(doubled_steps));
  for (const uint32_t i : walkers) {
    const uint32_t pair = 2 * access_width(code.body[i]);
    const SplitAddress split = every_other.split(*address_of(code.body[i]));
    if (split.alignment >= pair && split.offset % pair == 0) rewrites[i] = {.merged_width = pair, .paired = true};
  }
}

}  // namespace warplab::ptx
