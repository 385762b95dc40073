#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "grader/ptx/rewrites/rewrites.hpp"

namespace warplab::ptx {

/// A new instruction, which does not branch.
struct Step {
  Instruction instruction;
  Rewrite rewrite;
};

/// A place for new steps, before the instruction at `index`.
struct Point {
  /// The steps before one instruction run in this order.
  enum class Turn : uint8_t {
    before_loop,  ///< Branches back to the instruction skip these.
    before_regrouping,
    regrouping,  ///< A yield or a gather.
    last,
  };

  uint32_t index = 0;
  Turn turn = Turn::last;

  auto operator<=>(const Point&) const = default;  // NOLINT(modernize-use-nullptr): a fault of clang-tidy 14
};

/// What the rules want done to a function. All indices are of the function as it is.
struct Edits {
  explicit Edits(const Function& function) : rewrites(function.body.size()), registers(function.registers) {}

  std::vector<Rewrite> rewrites;  ///< For each instruction.
  std::vector<Type> registers;    ///< Its own, and then those of the new steps.
  std::map<Point, std::vector<Step>> steps;
};

Rewritten apply(Edits edits, Function function);

}  // namespace warplab::ptx
