#include <algorithm>
#include <bit>
#include <map>
#include <tuple>

#include "grader/ptx/rewrites/rules.hpp"

namespace warplab::ptx {
namespace {

struct Access {
  uint32_t instruction;
  int64_t offset;
  uint32_t width;
};

/// Accesses that differ only in their offset.
struct Family {
  SplitAddress::Base base;
  uint32_t alignment = 1;
  uint32_t size = 0;  ///< Of an element.
  int64_t guard = -1;

  auto operator<=>(const Family&) const = default;  // NOLINT(modernize-use-nullptr): a fault of clang-tidy 14
};

/// Walks the code and keeps the accesses that may still be merged with later ones.
class Merger {
 public:
  Merger(const Code& code, const Addresses& addresses, std::vector<Rewrite>& rewrites)
      : code_(code), addresses_(addresses), rewrites_(rewrites) {}

  void visit(uint32_t index) {
    const Instruction& instruction = code_.body[index];
    if (rewrites_[index].uncounted) return;
    if (parts_shared_accesses(instruction)) finish();
    const Operand* const address = address_of(instruction);
    const Space space = instruction.space();
    if (address != nullptr && (space == Space::shared || space == Space::generic)) access(index, *address);
    for (const uint32_t reg : instruction.registers_written()) {
      if (code_.writers[reg].size() == 1) continue;
      const SplitAddress::Base changed{Operand::Kind::reg, reg};
      finish_if([&](const Family& family) { return family.base == changed || family.guard / 2 == reg; });
    }
  }

  void finish() {
    finish_if([](const Family&) { return true; });
  }

 private:
  // ptxas does not ask whether two accesses can overlap: loads stop at any store, and stores at any other access.
  void access(uint32_t index, const Operand& address) {
    const Instruction& instruction = code_.body[index];
    const bool store = instruction.opcode == "st";
    if (store != storing_ || (!store && instruction.opcode != "ld") || is_ordered(instruction)) finish();
    storing_ = store;

    const SplitAddress split = addresses_.split(address);
    const int64_t guard = instruction.guard ? 2 * int64_t{instruction.guard->index} + instruction.guard->negated : -2;
    const Family family{split.base, split.alignment, element_size(instruction), guard};
    if (store) finish_if([&](const Family& other) { return other != family; });
    const bool mergeable = (store || instruction.opcode == "ld") && instruction.space() == Space::shared &&
                           !is_ordered(instruction) && rewrites_[index].merged_width == 0 &&
                           element_size(instruction) >= (store ? 2 : 4) && access_width(instruction) < 16 &&
                           split.offset % access_width(instruction) == 0;
    if (mergeable) open_[family].push_back({index, split.offset, access_width(instruction)});
  }

  template <class Test>
  void finish_if(Test test) {
    std::erase_if(open_, [&](auto& entry) {
      if (!test(entry.first)) return false;
      std::vector<Access> accesses = entry.second;
      for (uint32_t width = std::min(entry.first.alignment, 4 * entry.first.size); width > entry.first.size;
           width /= 2) {
        merge(accesses, entry.first.size, width);
      }
      return true;
    });
  }

  /// Merges the accesses that fill an aligned `width` bytes, and removes them. A load may fetch one word in four idly.
  void merge(std::vector<Access>& accesses, uint32_t size, uint32_t width) {
    std::map<int64_t, std::vector<Access>> slots;
    for (const Access& access : accesses) slots[access.offset & -int64_t{width}].push_back(access);
    accesses.clear();
    for (const auto& [start, members] : slots) {
      uint32_t filled = 0;
      for (const Access& member : members)
        filled |= ((1U << member.width / size) - 1) << (member.offset - start) / size;
      const int whole = static_cast<int>(width / size);
      if (members.size() == 1 || std::popcount(filled) < (whole == 4 && !storing_ ? 3 : whole)) {
        accesses.insert(accesses.end(), members.begin(), members.end());
        continue;
      }
      for (const Access& member : members) rewrites_[member.instruction] = {.uncounted = true};
      const Access& kept = storing_ ? members.back() : members.front();
      rewrites_[kept.instruction] = {.merged_width = width, .merged_offset = static_cast<int32_t>(start - kept.offset)};
    }
  }

  const Code& code_;
  const Addresses& addresses_;
  std::vector<Rewrite>& rewrites_;
  bool storing_ = false;
  std::map<Family, std::vector<Access>> open_;
};

}  // namespace

void merge_shared_accesses(const Code& code, const Addresses& addresses, std::vector<Rewrite>& rewrites) {
  Merger merger(code, addresses, rewrites);
  for (const BasicBlock& block : code.graph.blocks) {
    for (uint32_t i = block.begin; i < block.end; ++i) merger.visit(i);
    merger.finish();
  }
}

}  // namespace warplab::ptx
