#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "grader/analysis/access.hpp"
#include "grader/analysis/access_site.hpp"
#include "grader/ptx/module.hpp"
#include "grader/ptx/rewrites/rewrites.hpp"

namespace warplab::emulator {

using analysis::AccessSite;
using analysis::first_lane;
using analysis::has_lane;
using analysis::kAllLanes;
using analysis::Lanes;
using analysis::Mask;
using device::AccessKind;
using device::Address;
using device::kWarpSize;

class Warp;
struct Op;

/// Runs an op for these lanes, of which there is at least one. Returns the next op, or null when the warp must wait.
using Handler = const Op* (*)(Warp& warp, const Op& op, Mask lanes);

/// Where an operand's 32 lanes lie side by side: a byte offset, plus the number of the Bank that it counts from.
/// Values of up to 32 bits take 4 bytes a lane, 64-bit values 8, and a predicate is one Mask.
using Slot = uint32_t;

/// The frame's registers, the constants, and the registers that all warps of the block share.
enum Bank : uint8_t { kFrameBank, kConstantBank, kBlockBank, kBanks = 4 };

inline constexpr Slot kUnguarded = ~Slot{0};

/// One step of a warp. A PTX instruction becomes one or a few.
struct Op {
  Handler run = nullptr;
  std::array<Slot, 9> slots{};  ///< Results, then sources.
  Slot guard = kUnguarded;
  int64_t immediate = 0;  ///< An offset, a jump or a set of flags, as the handler reads it.
  uint32_t index = 0;     ///< Of the op's AccessSite, CallSite or the like.
  // The last of the `ops_after` ends a straight run, and may be guarded. The two sums reach to that one.
  uint16_t work = 1;
  uint8_t instructions = 0;  ///< Of PTX.
  uint8_t ops_after : 7 = 0;
  bool guard_negated : 1 = false;
};

/// A local array or a call's parameter, in its function's part of each thread's stack.
struct StackVariable {
  uint32_t offset = 0, size = 0;
};

struct CallSite {
  std::vector<StackVariable> arguments, results;
};

/// What a value can differ between, as bits.
enum Varies : uint8_t { kByLaunch = 0, kByBlock = 1, kByThread = 2, kFreely = kByBlock | kByThread };

/// A function, ready to run.
struct Code {
  std::vector<Op> ops;
  std::vector<ptx::Location> locations;  ///< For each op.
  /// A kernel's ops that run beforehand, by Varies: once a launch, once a block, or once for a warp's place in any
  /// block.
  std::array<std::vector<Op>, kFreely> invariants;
  uint32_t register_bytes = 0;
  uint32_t block_register_bytes = kWarpSize * sizeof(uint64_t);  ///< Warp::scratch comes first.
  uint32_t stack_bytes = 0;
  std::vector<StackVariable> stack_variables;  ///< Local arrays first.
  CallSite signature;
};

struct SharedVariable {
  std::string name;
  uint64_t offset = 0, size = 0;  ///< In the block's shared memory.
  bool dynamic = false;
  bool reserved = false;  ///< The scratch space of cooperative groups, which comes first.
};

/// A constant that holds part of the kernel's arguments.
struct ArgumentSlot {
  Slot slot = 0;
  uint32_t offset = 0;
  ptx::Type type = ptx::Type::u32;
};

struct alignas(64) CacheLine {
  std::array<std::byte, 64> bytes;
};

/// Sets every lane of a constant.
void broadcast(std::vector<CacheLine>& constants, Slot slot, ptx::Type type, uint64_t bits);

/// A kernel and all that it calls, decoded once.
struct Program {
  const ptx::Module* module = nullptr;
  uint32_t kernel = 0;
  std::map<uint32_t, Code> functions;  ///< By index in the module.
  std::vector<CacheLine> constants;
  std::vector<ArgumentSlot> argument_slots;
  std::vector<AccessSite> sites;
  std::vector<ptx::Stretch> stretches;  ///< Of all its functions, with their marks numbered through.
  uint32_t marks = 0;
  std::vector<CallSite> calls;
  std::vector<std::vector<int32_t>> jump_tables;
  std::vector<std::string> unsupported;  ///< What each instruction that we lack is called.
  std::vector<SharedVariable> shared;    ///< The dynamic one, if any, is last.
  /// Some result may depend on the order in which blocks run, even without a race.
  bool order_matters = false;
  bool synchronises = false;        ///< It has atomics, fences or volatile accesses.
  bool needs_other_orders = false;  ///< Those are more than atomics of one kind that commute.
  bool polls = false;               ///< As Idioms has it.
  bool allocates = false;           ///< It calls malloc or free, which cannot be undone.
};

}  // namespace warplab::emulator
