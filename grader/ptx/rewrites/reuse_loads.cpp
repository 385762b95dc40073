#include <optional>
#include <set>

#include "grader/ptx/rewrites/rules.hpp"

namespace warplab::ptx {
namespace {

struct Load {
  SplitAddress::Base base;
  int64_t offset = 0;
  std::vector<std::string> modifiers;

  auto operator<=>(const Load&) const = default;  // NOLINT(modernize-use-nullptr): a fault of clang-tidy 14
};

using Loads = std::set<Load>;

// As a compiler does, we forget everything past this many, so that a huge function takes no longer a block.
constexpr size_t kMostRemembered = 256;

/// The loads that were made on every way into a block. Ways that come back from further on are loops.
Loads on_entry(const Code& code, const BasicBlock& block, const std::vector<std::optional<Loads>>& on_exit) {
  std::optional<Loads> common;
  bool loops = false;
  for (const uint32_t predecessor : block.predecessors) {
    const std::optional<Loads>& theirs = on_exit[predecessor];
    if (!theirs) {
      loops = true;
    } else if (!common) {
      common = theirs;
    } else {
      std::erase_if(*common, [&](const Load& load) { return !theirs->contains(load); });
    }
  }
  if (!common) return {};
  std::erase_if(*common, [&](const Load& load) {
    return loops && load.base.kind == Operand::Kind::reg && code.writers[load.base.index].size() > 1;
  });
  return *common;
}

}  // namespace

void reuse_read_only_loads(const Code& code, const Addresses& addresses, std::vector<Rewrite>& rewrites) {
  std::vector<std::optional<Loads>> on_exit;
  on_exit.resize(code.graph.blocks.size());
  for (size_t number = 0; number < on_exit.size(); ++number) {
    const BasicBlock& block = code.graph.blocks[number];
    Loads made = on_entry(code, block, on_exit);
    for (uint32_t i = block.begin; i < block.end; ++i) {
      const Instruction& instruction = code.body[i];
      const Operand* const address = instruction.has("nc") ? address_of(instruction) : nullptr;
      if (address != nullptr && !instruction.guard && !rewrites[i].uncounted && rewrites[i].merged_width == 0) {
        if (made.size() == kMostRemembered) made.clear();
        const SplitAddress split = addresses.split(*address);
        rewrites[i].uncounted = !made.insert({split.base, split.offset, instruction.modifiers}).second;
      }
      if (made.empty()) continue;
      for (const uint32_t reg : instruction.registers_written()) {
        std::erase_if(made, [&](const Load& load) { return load.base == SplitAddress::Base{Operand::Kind::reg, reg}; });
      }
    }
    on_exit[number] = std::move(made);
  }
}

}  // namespace warplab::ptx
