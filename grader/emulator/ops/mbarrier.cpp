// Barrier objects in shared memory, and the bulk copies that report to them.

#include <cstring>

#include "grader/emulator/address_map.hpp"
#include "grader/emulator/ops/addressing.hpp"
#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/transfer.hpp"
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
  if (!waits) emit_fence(b, false);
  const Slot result = b.temporary(Type::u64);
  emit_access(b, step_barrier,
              {.space = space,
               .kind = waits ? AccessKind::load : AccessKind::atomic,
               .width = 8,
               .role = waits ? Role::poll : Role::atomic,
               .observes = waits,
               .operation = static_cast<uint8_t>(step)},
              {result}, {operand}, at);
  b.program().sites.back().rewrite.requests = 0;
  return result;
}

/// Slots: the destination, the size, the source. The warp copies at once, 16 bytes a lane; the card's copy engine does
/// not go through the counted path.
const Op* run_bulk_copy(Warp& warp, const Op& op, Mask lanes) {
  constexpr uint32_t kPiece = 16;
  Runner& runner = warp.runner();
  for (const int issuer : Lanes(lanes)) {
    const uint32_t pieces = std::min<uint32_t>(warp.lanes_of<uint32_t>(op.slots[1])[issuer], kMostSharedBytes) / kPiece;
    for (uint32_t done = 0; done < pieces; done += kWarpSize) {
      const Mask part = pieces - done < kWarpSize ? (Mask{1} << (pieces - done)) - 1 : kAllLanes;
      const auto reach = [&](uint32_t site, Slot slot, const std::byte* incoming) {
        std::array<Address, kWarpSize> addresses;
        for (int lane = 0; lane < kWarpSize; ++lane)
          addresses[lane] = warp.lanes_of<Address>(slot)[issuer] + Address{done + lane} * kPiece;
        return runner.memory.resolve(warp, site, reinterpret_cast<const std::byte*>(addresses.data()), 0, part,
                                     incoming);
      };
      Staging staging;
      gather<kPiece>(warp, reach(op.index, op.slots[2], nullptr), part, staging.bytes.data());
      scatter<kPiece>(reach(op.index + 1, op.slots[0], staging.bytes.data()), staging.bytes.data());
    }
  }
  return &op + 1;
}

}  // namespace

void emit_arrival(Builder& b, ptx::Space space) { emit_step(b, Step::arrive, space, 0, b.constant(1, Type::u64)); }

void copy_in_bulk(Builder& b) {
  Builder::require(b.take("mbarrier::complete_tx::bytes") && b.take("global") && take_space(b) == ptx::Space::shared);
  b.ignore({"L2::"});
  const std::vector<Slot> sources{whole_address(b, 0, Type::u64), b.source(2, Type::u32),
                                  whole_address(b, 1, Type::u64)};
  const ptx::Rewrite uncounted{.requests = 0};
  b.emit(run_bulk_copy, {}, sources).index =
      b.add_site({.space = ptx::Space::global, .width = 16, .rewrite = uncounted});
  b.add_site(
      {.space = ptx::Space::shared, .kind = AccessKind::store, .width = 16, .role = Role::write, .rewrite = uncounted});
  emit_step(b, Step::complete_bytes, ptx::Space::shared, 3, b.source(2, Type::u64));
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
