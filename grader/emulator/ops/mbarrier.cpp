// Barrier objects in shared memory.

#include <cstring>

#include "grader/emulator/ops/addressing.hpp"
#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using analysis::Role;
using ptx::Type;

enum class Step : uint8_t { init, arrive, arrive_drop, expect_bytes, complete_bytes, test_wait, try_wait };

struct BarrierObject {
  uint32_t bytes;
  uint16_t pending;
  uint16_t expected : 15;
  uint16_t phase : 1;

  void take(Step step, uint32_t count) {
    if (step == Step::init) *this = {0, static_cast<uint16_t>(count), static_cast<uint16_t>(count & 0x7fff), 0};
    if (step == Step::arrive_drop) expected -= count;
    if (step == Step::arrive || step == Step::arrive_drop) pending -= count;
    if (step == Step::expect_bytes || step == Step::complete_bytes)
      bytes += step == Step::expect_bytes ? count : -count;
    if (pending == 0 && bytes == 0) *this = {0, expected, expected, !phase};
  }
};

/// Slots: a 64-bit result, a 64-bit operand, the address. The state that `arrive` returns is the phase.
const Op* step_barrier(Warp& warp, const Op& op, Mask lanes) {
  const Target target = resolve(warp, op, 2, lanes);
  const auto step = static_cast<Step>(target.site.operation);
  const bool waits = step >= Step::test_wait;
  for (const int lane : Lanes(target.shape.active)) {
    std::byte* place = target.base + target.shape.offsets[lane];
    BarrierObject object{};
    std::memcpy(&object, place, sizeof object);
    const auto operand = static_cast<uint32_t>(warp.lanes_of<uint64_t>(op.slots[1])[lane]);
    warp.lanes_of<uint64_t>(op.slots[0])[lane] = waits ? object.phase != (operand & 1) : object.phase;
    if (!waits) object.take(step, operand);
    std::memcpy(place, &object, sizeof object);
  }
  return after_strong_access(warp, op, target, !waits);
}

bool is_set(uint64_t value) { return value != 0; }

Slot emit_step(Builder& b, Step step, ptx::Space space, size_t address, Slot operand) {
  const bool waits = step >= Step::test_wait;
  const AddressOperand at = address_operand(b, address);
  const Slot result = b.temporary(Type::u64);
  emit_access(b, step_barrier,
              {.space = space,
               .kind = waits ? AccessKind::load : AccessKind::atomic,
               .width = 8,
               .role = waits ? Role::poll : Role::atomic,
               .observes = waits,
               .uses_flag = true,
               .acquires = waits,
               .releases = !waits && step != Step::init,
               .operation = static_cast<uint8_t>(step)},
              {result}, {operand}, at);
  b.program().sites.back().rewrite.requests = 0;
  return result;
}

}  // namespace

void emit_arrival(Builder& b, ptx::Space space) { emit_step(b, Step::arrive, space, 0, b.constant(1, Type::u64)); }

void emit_completion(Builder& b, size_t address, Slot bytes) {
  emit_step(b, Step::complete_bytes, ptx::Space::shared, address, bytes);
}

void memory_barrier(Builder& b) {
  const ptx::Space space = take_space(b);
  take_consistency(b);
  b.ignore({"b64", "noComplete", "parity"});
  if (b.take("inval")) return;
  const auto named =
      b.take_one_of({"init", "arrive", "arrive_drop", "expect_tx", "complete_tx", "test_wait", "try_wait"});
  if (!named) throw Unsupported{};
  const auto step = static_cast<Step>(*named);
  if (!b.instruction().has_result()) {
    emit_step(b, step, space, 0, b.source(1, Type::u64));
    return;
  }
  const Slot one = b.constant(1, Type::u64);
  Slot operand = b.operand_count() > 2 ? b.source(2, Type::u64) : one;
  if (b.take("expect_tx")) emit_step(b, Step::expect_bytes, space, 1, std::exchange(operand, one));
  const Slot result = emit_step(b, step, space, 1, operand);
  if (step < Step::test_wait) return emit_move(b, b.result(0, Type::u64), result, Type::u64);
  apply_to(b, kSlow<is_set>, b.result(0, Type::pred), {result});
}

}  // namespace warplab::emulator::ops
