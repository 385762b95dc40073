#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "grader/ptx/rewrites/code.hpp"
#include "grader/ptx/rewrites/rewrites.hpp"

namespace warplab::ptx {

/// An address as ptxas sees it: a register or a variable, plus a constant.
struct SplitAddress {
  struct Base {
    Operand::Kind kind = Operand::Kind::integer;
    uint32_t index = 0;

    auto operator<=>(const Base&) const = default;  // NOLINT(modernize-use-nullptr): a fault of clang-tidy 14
  };

  Base base;
  int64_t offset = 0;
  uint32_t alignment = 1;  ///< Of the base: the largest power of two, up to 16, that provably divides it.
};

/// What can be proved of addresses without running the code.
class Addresses {
 public:
  Addresses(const Code& code, const SharedLayout& layout);

  SplitAddress split(const Operand& address) const;

 private:
  uint32_t alignment_of(const Operand& operand) const;
  uint32_t alignment_after(const Instruction& instruction) const;

  const Code& code_;
  const SharedLayout& layout_;
  std::vector<uint32_t> alignments_;  ///< For each register.
};

}  // namespace warplab::ptx
