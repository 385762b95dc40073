// Addresses on a thread's stack, and `alloca`.

#include <algorithm>

#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/translations.hpp"
#include "grader/emulator/runner.hpp"

namespace warplab::emulator::ops {
namespace {

using ptx::Type;

/// Every lane gets as much as the one that asks for most.
const Op* run_allocate(Warp& warp, const Op& op, Mask lanes) {
  uint64_t size = 0;
  for (const int lane : Lanes(lanes)) size = std::max(size, warp.lanes_of<uint64_t>(op.slots[1])[lane]);
  const std::optional<uint64_t> address = warp.allocate_on_stack(op, lanes, size);
  if (!address) return nullptr;
  set_lanes<uint64_t>(warp, op.slots[0], lanes, [at = *address](int) { return at; });
  return &op + 1;
}

const Op* run_save(Warp& warp, const Op& op, Mask lanes) {
  const uint64_t count = warp.frame().allocations.size();
  set_lanes<uint64_t>(warp, op.slots[0], lanes, [=](int) { return count; });
  return &op + 1;
}

/// While other lanes are elsewhere in the function, what they allocated must stay.
const Op* run_restore(Warp& warp, const Op& op, Mask lanes) {
  Frame& frame = warp.frame();
  uint64_t count = 0;
  for (const int lane : Lanes(lanes)) count = std::max(count, warp.lanes_of<uint64_t>(op.slots[0])[lane]);
  if (lanes == frame.lanes && count < frame.allocations.size()) frame.allocations.resize(count);
  return &op + 1;
}

}  // namespace

const Op* stack_address(Warp& warp, const Op& op, Mask lanes) {
  const uint64_t address = warp.frame().stack_base + static_cast<uint64_t>(op.immediate);
  set_lanes<uint64_t>(warp, op.slots[0], lanes, [=](int) { return address; });
  return &op + 1;
}

void change_stack(Builder& b) {
  Builder::require(b.take("u64"));
  const std::string& opcode = b.instruction().opcode;
  if (opcode == "stacksave") {
    b.emit(run_save, {b.result(0, Type::u64)}, {});
  } else if (opcode == "stackrestore") {
    b.emit(run_restore, {}, {b.source(0, Type::u64)});
  } else {
    Builder::require(b.operand_count() < 3 || b.operand(2).value <= Stack::kPiece);
    const Slot size = b.source(1, Type::u64);
    b.emit(run_allocate, {b.result(0, Type::u64)}, {size});
  }
}

}  // namespace warplab::emulator::ops
