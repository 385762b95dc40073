#include "grader/emulator/ops/addressing.hpp"

#include "grader/analysis/observers.hpp"
#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

enum FenceBits : uint8_t { kWholeDevice = 1, kAcquires = 2, kReleases = 4 };

const Op* run_fence(Warp& warp, const Op& op, Mask lanes) {
  const analysis::Fence fence{lanes, (op.index & kWholeDevice) != 0, (op.index & kAcquires) != 0,
                              (op.index & kReleases) != 0};
  warp.runner().observers.tell([&](auto& observer) { observer.fence(fence); });
  return &op + 1;
}

template <class U>
U add_offset(U address, U offset) {
  return address + offset;
}

}  // namespace

ptx::Space take_space(Builder& b) {
  b.ignore({"global", "shared", "local", "const", "param"});
  return b.instruction().space();
}

AddressOperand address_operand(Builder& b, size_t i) {
  const ptx::Operand& operand = b.operand(i);
  Builder::require(operand.kind == ptx::Operand::Kind::address && operand.items.size() == 1);
  const ptx::Operand& base = operand.items[0];
  const bool wide = base.kind != ptx::Operand::Kind::reg || size_of(b.function().registers[base.index]) == 8;
  return {b.source(base, wide ? ptx::Type::u64 : ptx::Type::u32), operand.value, wide};
}

Slot whole_address(Builder& b, size_t i, ptx::Type type) {
  const ptx::Operand& operand = b.operand(i);
  Builder::require(operand.kind == ptx::Operand::Kind::address && operand.items.size() == 1);
  const Operation sum = for_bits(type, []<class U>(U) { return kFast<add_offset<U>>; });
  return compute(b, sum, {b.source(operand.items[0], type), b.constant(operand.value, type)});
}

Consistency take_consistency(Builder& b) {
  Consistency consistency;
  b.take("weak");
  const bool both = b.take_one_of({"acq_rel", "sc"}).has_value();
  consistency.acquires = b.take("acquire") || both;
  consistency.releases = b.take("release") || both;
  consistency.strong = b.take("relaxed") || consistency.acquires || consistency.releases;
  consistency.whole_device = !b.take_one_of({"cta", "cluster"});
  b.take_one_of({"gpu", "gl", "sys"});
  return consistency;
}

void fence(Builder& b) {
  if (b.take("proxy") || b.take("mbarrier_init")) return b.ignore({""});
  const Consistency named = take_consistency(b);
  b.program().synchronises = b.program().needs_other_orders = true;
  b.program().order_matters |= named.whole_device;
  const uint32_t sides =
      !named.strong ? kAcquires | kReleases : named.acquires * kAcquires | named.releases * kReleases;
  b.emit(run_fence, {}, {}).index = sides | named.whole_device * kWholeDevice;
}

Op& emit_access(Builder& b, Handler handler, const AccessSite& site, const std::vector<Slot>& results,
                std::vector<Slot> sources, const AddressOperand& address, Effect effect) {
  Builder::require(site.width <= (site.space == ptx::Space::shared ? 16 : kWidestAccess));
  const bool may_be_global = site.space == ptx::Space::global || site.space == ptx::Space::generic;
  b.program().order_matters |= may_be_global && (site.observes || site.role == analysis::Role::atomic);
  b.program().synchronises |= site.is_strong();
  AccessSite placed = site;
  placed.wide_address = address.wide;
  placed.rewrite = b.rewrite();
  // A card passes parameters in registers and constant banks, with no request.
  if (b.instruction().space() == ptx::Space::param) placed.rewrite.requests = 0;
  sources.push_back(address.slot);
  Op& op = b.emit(handler, results, sources, effect);
  op.immediate = address.offset;
  op.index = b.add_site(placed);
  return op;
}

const Op* after_strong_access(Warp& warp, const Op& op, const Target& target, bool changed_memory) {
  const bool same_place = warp.runner().memory.repeats_poll(warp, op.index, target);
  if (changed_memory) note_store(warp);
  if (warp.runner().schedule.gives_way() && warp.give_way(op)) return nullptr;
  return target.site.observes ? warp.polled(op, same_place && !changed_memory) : &op + 1;
}

}  // namespace warplab::emulator::ops
