#pragma once

#include <array>
#include <cstdint>

#include "grader/sass/issue.hpp"

namespace warplab::sass {

/// As much of a machine instruction as decides the counts and the time. We run PTX, and never these.
struct Instruction {
  enum class Kind : uint8_t {
    other,
    load,  ///< Global, shared or generic, as are stores.
    store,
    atomic,
    combine,  ///< A vote or a reduction that the whole warp shares.
    branch,
    call,
    exit,
    yield,     ///< Lets the warp's other lanes run.
    gather,    ///< Waits for the whole warp.
    multiply,  ///< Of floating-point numbers, and not fused.
  };
  /// Where control goes next, for what `Kind` does not tell.
  enum class Flow : uint8_t {
    plain,
    if_diverged,   ///< A branch to a slow path, for a warp that is not together.
    if_converged,  ///< A branch round such a path.
    by_table,
    returns,
  };
  static constexpr uint8_t kAlways = 7;

  Kind kind = Kind::other;
  uint8_t guard = kAlways;   ///< A predicate register, plus 8 if negated.
  bool conditional = false;  ///< It has a guard, or is a branch with a condition of its own.
  uint8_t width = 0;         ///< Of a load or a store: bytes a lane.
  uint16_t opcode = 0;
  int32_t distance = 0;  ///< Of a branch: in instructions, from this one.
  int line = 0;          ///< Of the PTX text that it was made from; 0 if none.
  int32_t callee = 0;    ///< Of a call within the listing: how far away, as `distance` is. Otherwise 0.
  Flow flow = Flow::plain;
  LocalAccess local;
  Issue issue;
  /// A swap of shared memory that fails when lanes collide, and is then tried again: how a card adds floats there.
  bool retries = false;
  /// A shared atomic that adds 1, for which lanes at one address are counted rather than queued.
  bool counts_lanes = false;
  /// BSYNC, at which lanes that branched apart wait for each other.
  bool rejoins = false;
};

using Encoding = std::array<uint64_t, 2>;

/// Whether `decode` has been checked against the disassembler for this architecture, such as 90 for sm_90.
constexpr bool can_decode(uint32_t architecture) { return architecture >= 70 && architecture < 130; }

Instruction decode(const Encoding& encoding, uint32_t architecture);

/// `before` is the instruction before it, which may have kept operands for it.
Issue decode_issue(const Encoding& encoding, const Encoding& before, uint32_t architecture);

}  // namespace warplab::sass
