#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "grader/ptx/module.hpp"
#include "grader/ptx/stretches/stretch.hpp"
#include "grader/sass/listing.hpp"

namespace warplab::ptx {

/// What ptxas makes of one instruction, where that changes a count or a result.
struct Rewrite {
  /// How often the access counts; it is made, and checked for hazards, once. 0 if ptxas dropped it, moved it or merged
  /// it into another, and more than 1 if it loads the words that are used one by one.
  uint32_t requests = 1;
  /// If not 0, it counts as the aligned access of this many bytes a lane that holds its address.
  uint32_t width = 0;
  /// The line of PTX that its machine code carries, if that may be another than its own.
  int line = 0;
  /// An atomic that the warp combines first, so that it counts as its first active lane alone.
  bool aggregated = false;
  /// For an `add` or `sub` that becomes a fused multiply-add: the index of the `mul`, and which operand (1 or 2) is its
  /// result. The factors are those that the `mul` read when it ran.
  int32_t fused_multiply = -1;
  uint32_t fused_operand = 0;
  bool fused_negated = false;  ///< The product passed through a `neg` on its way.
};

// Opcodes that PTX lacks. No text can spell them, as a dot ends an opcode.

/// Counts an access where ptxas moved it to, and makes none. It has the access's address and modifiers, and `store`.
inline constexpr std::string_view kCountOpcode = "ptxas.count";
/// Lanes that are waiting for these to come out of a loop go on without them.
inline constexpr std::string_view kYieldOpcode = "ptxas.yield";
/// The whole warp runs together from here, unless some of it is held up elsewhere.
inline constexpr std::string_view kGatherOpcode = "ptxas.gather";
/// Lanes wait here for those of their warp that are still on their way to it.
inline constexpr std::string_view kRejoinOpcode = "ptxas.rejoin";
/// Begins a wmma.load or wmma.store. The whole warp must be here, with one address and one stride: the second and third
/// operands.
inline constexpr std::string_view kAgreeOpcode = "ptxas.agree";

/// A function in the shape of its machine code. Each lane computes the same, but in other company.
struct Rewritten {
  Function function;
  std::vector<Rewrite> rewrites;  ///< For each instruction.
  Stretches stretches;            ///< None without a listing.
};

/// Follows what ptxas did with a function for this kernel. Without a listing, its accesses count as they are written.
Rewritten rewritten(const Module& module, uint32_t function, uint32_t kernel, const sass::Listings& listings);

}  // namespace warplab::ptx
