#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "grader/ptx/rewrites/code.hpp"

namespace warplab::ptx {

/// An innermost loop that is entered at its top, left only at its bottom, and runs a 32-bit counter to a bound.
struct CountedLoop {
  uint32_t begin = 0, branch = 0;  ///< Indices of its first instruction and of the branch back to it.
  uint32_t test = 0;               ///< The `setp` that compares the counter with the bound.
  /// The registers that every iteration changes only by `add r, r, constant`, each with the index of that.
  std::map<uint32_t, uint32_t> steps;
};

/// The loops that ptxas is expected to unroll, in order.
std::vector<CountedLoop> loops_to_unroll(const Code& code);

}  // namespace warplab::ptx
