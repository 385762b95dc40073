#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "grader/emulator/builder.hpp"
#include "grader/emulator/runner.hpp"

// What the memory instructions share.

namespace warplab::emulator::ops {

inline constexpr size_t kWidestAccess = 32;

/// The bytes of a request, lane after lane.
struct alignas(32) Staging {
  std::array<std::byte, kWarpSize * kWidestAccess> bytes;
};

/// A memory operand. In an op, the slot comes after all others, `immediate` is the offset and `index` the site.
struct AddressOperand {
  Slot slot = 0;
  int64_t offset = 0;
  bool wide = true;
};

ptx::Space take_space(Builder& b);
AddressOperand address_operand(Builder& b, size_t i);
/// The same with its offset added, as a u32 or a u64.
Slot whole_address(Builder& b, size_t i, ptx::Type type);

/// How an access synchronises, from `.acquire`, `.gpu` and the like.
struct Consistency {
  bool strong = false, acquires = false, releases = false, whole_device = true;

  void apply_to(AccessSite& site) const {
    site.acquires = acquires;
    site.releases = releases;
    site.block_scope = !whole_device;
  }
};

Consistency take_consistency(Builder& b);

Op& emit_access(Builder& b, Handler handler, const AccessSite& site, const std::vector<Slot>& results,
                std::vector<Slot> sources, const AddressOperand& address, Effect effect = Effect::any);

inline const AccessSite& site_of(const Warp& warp, const Op& op) { return warp.runner().job().program.sites[op.index]; }

inline Target resolve(Warp& warp, const Op& op, size_t address_slot, Mask lanes, const std::byte* incoming = nullptr) {
  return warp.runner().memory.resolve(warp, op.index, warp.at(op.slots[address_slot]), op.immediate, lanes, incoming);
}

/// Whoever waits on memory may now have something to see.
inline void note_store(Warp& warp) {
  ++warp.runner().progress;
  warp.made_progress();
}

/// Finishes an atomic or volatile access, and returns the op to run next.
const Op* after_strong_access(Warp& warp, const Op& op, const Target& target, bool changed_memory);

}  // namespace warplab::emulator::ops
