#pragma once

#include <cstdint>
#include <vector>

#include "grader/ptx/module.hpp"

namespace warplab::ptx {

/// What ptxas makes of one instruction, where that changes a count or a result.
struct Rewrite {
  /// The access is made, and checked for hazards, but not counted: ptxas merged it into another, or dropped it.
  bool uncounted = false;
  /// If not 0, the access counts as one of this many bytes a lane, starting `merged_offset` bytes from its own address.
  uint32_t merged_width = 0;
  int32_t merged_offset = 0;
  /// If not 0, a second access of `merged_width` is counted, this far past the first.
  int32_t second_offset = 0;
  /// An atomic that the warp combines first, so that it counts as its first active lane alone.
  bool aggregated = false;
  /// For an `add` or `sub` that becomes a fused multiply-add: the index of the `mul`, and which operand (1 or 2) is its
  /// result. The factors are those that the `mul` read when it ran.
  int32_t fused_multiply = -1;
  uint32_t fused_operand = 0;
  bool fused_negated = false;  ///< The product passed through a `neg` on its way.
};

/// Where a kernel's shared variables lie in its block's shared memory, which decides their banks.
struct SharedLayout {
  struct Placement {
    int32_t function = -1;  ///< The function that declares it; -1 for the module.
    uint32_t variable = 0;
    uint64_t offset = 0;
  };

  /// Every shared variable that the kernel can reach. The external ones all start where dynamic shared memory does.
  std::vector<Placement> placements;
};

/// Joins conditions and unrolls loops as ptxas would. Results are the same, but lanes are grouped differently, and
/// neighbouring iterations can merge. The functions below expect a module that has been through this.
Module restructured(Module module);

SharedLayout shared_layout(const Module& module, uint32_t kernel);

/// One Rewrite for each instruction of a function, as compiled for the kernel with this layout.
std::vector<Rewrite> rewrites(const Module& module, uint32_t function, const SharedLayout& layout);

}  // namespace warplab::ptx
