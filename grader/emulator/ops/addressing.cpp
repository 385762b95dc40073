#include "grader/emulator/ops/addressing.hpp"

#include <algorithm>
#include <cstring>

#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using analysis::Shape;

const Op* run_fence(Warp& warp, const Op& op, Mask /*lanes*/) {
  warp.core().ordering.fence(op.index != 0);
  return &op + 1;
}

template <size_t kWidth>
void gather_lanes(const Shape& shape, const std::byte* __restrict base, std::byte* __restrict to) {
  if (shape.run_count == 1 && shape.run_list[0].repeated) {
    std::array<std::byte, kWidth> value;
    std::memcpy(&value, base, kWidth);
    for (int lane = 0; lane < kWarpSize; ++lane) std::memcpy(to + lane * kWidth, &value, kWidth);
  } else if (shape.run_count == 1 && shape.active == kAllLanes) {
    std::memcpy(to, base, kWarpSize * kWidth);
  } else if (std::has_single_bit(shape.active)) {
    std::memcpy(to + first_lane(shape.active) * kWidth, base, kWidth);
  } else {
    // An inactive lane's offset is 0, so it may be read too.
    for (int lane = 0; lane < kWarpSize; ++lane) std::memcpy(to + lane * kWidth, base + shape.offsets[lane], kWidth);
  }
}

template <size_t kWidth>
void scatter_lanes(const Shape& shape, std::byte* __restrict base, const std::byte* __restrict from) {
  if (shape.run_count == 1 && shape.active == kAllLanes && !shape.run_list[0].repeated) {
    std::memcpy(base, from, kWarpSize * kWidth);
    return;
  }
  for (const int lane : Lanes(shape.active)) std::memcpy(base + shape.offsets[lane], from + lane * kWidth, kWidth);
}

template <class Use>
void for_width(uint32_t width, Use use) {
  switch (width) {
    case 1: return use(std::integral_constant<size_t, 1>());
    case 2: return use(std::integral_constant<size_t, 2>());
    case 4: return use(std::integral_constant<size_t, 4>());
    case 8: return use(std::integral_constant<size_t, 8>());
    case 16: return use(std::integral_constant<size_t, 16>());
    default: return use(std::integral_constant<size_t, kWidestAccess>());
  }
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

Consistency take_consistency(Builder& b) {
  Consistency consistency;
  b.take("weak");
  consistency.releases = b.take_one_of({"release", "acq_rel", "sc"}).has_value();
  consistency.strong = b.take_one_of({"relaxed", "acquire"}).has_value() || consistency.releases;
  consistency.whole_device = !b.take_one_of({"cta", "cluster"});
  b.take_one_of({"gpu", "gl", "sys"});
  return consistency;
}

void emit_fence(Builder& b, bool whole_device) {
  b.program().order_matters |= whole_device;
  b.emit(run_fence, {}, {}).index = whole_device;
}

void fence(Builder& b) {
  if (b.take("proxy") || b.take("mbarrier_init")) return b.ignore({""});
  emit_fence(b, take_consistency(b).whole_device);
}

Op& emit_access(Builder& b, Handler handler, const AccessSite& site, const std::vector<Slot>& results,
                std::vector<Slot> sources, const AddressOperand& address) {
  Builder::require(site.width <= (site.space == ptx::Space::shared ? 16 : kWidestAccess));
  const bool may_be_global = site.space == ptx::Space::global || site.space == ptx::Space::generic;
  b.program().order_matters |= may_be_global && (site.observes || site.kind == AccessKind::atomic);
  AccessSite placed = site;
  placed.wide_address = address.wide;
  placed.rewrite = b.rewrite();
  sources.push_back(address.slot);
  Op& op = b.emit(handler, results, sources);
  op.immediate = address.offset;
  op.index = b.add_site(placed);
  return op;
}

void gather(const Warp& warp, const Target& target, Mask lanes, uint32_t width, std::byte* to) {
  const Shape& shape = target.shape;
  if (shape.active != 0) for_width(width, [&](auto known) { gather_lanes<known>(shape, target.base, to); });
  for (const int lane : Lanes(lanes & ~shape.active)) {
    std::fill_n(to + static_cast<size_t>(lane) * width, width, warp.core().job().memory.fresh());
  }
}

void scatter(const Target& target, const std::byte* from) {
  if (target.shape.active == 0) return;
  for_width(target.shape.width, [&](auto known) { scatter_lanes<known>(target.shape, target.base, from); });
}

const Op* after_strong_access(Warp& warp, const Op& op, const Target& target, bool changed_memory) {
  const bool same_place = warp.core().memory.synchronise(op.index, target);
  if (changed_memory) {
    ++warp.core().progress;
    warp.made_progress();
  }
  return site_of(warp, op).observes ? warp.polled(op, same_place && !changed_memory) : &op + 1;
}

}  // namespace warplab::emulator::ops
