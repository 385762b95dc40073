#include <algorithm>
#include <cstring>

#include "grader/emulator/address_map.hpp"
#include "grader/emulator/ops/addressing.hpp"
#include "grader/emulator/ops/float_rules.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using ptx::Type;

enum class Update : uint8_t { add, min, max, inc, dec, bit_and, bit_or, bit_xor, exchange, compare_and_swap };

/// On integers. A sum of floats is rounded differently in another order.
bool commutes(Update update) { return update != Update::inc && update != Update::dec && update < Update::exchange; }

template <class T>
T update_integer(Update update, T old, T value) {
  switch (update) {
    case Update::add: return static_cast<T>(static_cast<uint64_t>(old) + static_cast<uint64_t>(value));
    case Update::min: return std::min(old, value);
    case Update::max: return std::max(old, value);
    case Update::inc: return old >= value ? 0 : old + 1;
    case Update::dec: return old == 0 || old > value ? value : old - 1;
    case Update::bit_and: return old & value;
    case Update::bit_or: return old | value;
    default: return old ^ value;
  }
}

uint32_t update_small_floats(Update update, Type type, uint32_t old, uint32_t value) {
  const SmallFloat format = format_of(type);
  uint32_t result = 0;
  for (const int shift : {0, 16}) {
    const double a = format.widen(old >> shift), b = format.widen(value >> shift);
    const double updated = update == Update::add   ? fused_to_odd(a, 1, b)
                           : update == Update::min ? extreme<double, false>(a, b)
                                                   : extreme<double, true>(a, b);
    result |= uint32_t{format.narrow(updated)} << shift;
  }
  return result;
}

/// A single-precision add `flushes` subnormal numbers in global memory, though not in shared memory or in bulk.
uint64_t updated(Update update, Type type, bool flushes, uint64_t old, uint64_t value) {
  if (update == Update::exchange) return value;
  if (type == Type::f32) {
    const auto a = std::bit_cast<float>(static_cast<uint32_t>(old)),
               b = std::bit_cast<float>(static_cast<uint32_t>(value));
    return std::bit_cast<uint32_t>(canonical(flushes ? flush(flush(a) + flush(b)) : a + b));
  }
  if (type == Type::f64) return std::bit_cast<uint64_t>(std::bit_cast<double>(old) + std::bit_cast<double>(value));
  if (is_small_float(type)) return update_small_floats(update, type, old, value);
  return for_integer(type, [&]<class T>(T) -> uint64_t { return update_integer<T>(update, old, value); });
}

/// Calls `update(lane, place)` for each lane, which returns whether it changed memory. A lane whose access is not
/// allowed gets undefined bytes of its own to work on.
template <class UpdateLane>
const Op* update_each_lane(Warp& warp, const Op& op, size_t address_slot, Mask lanes, UpdateLane update) {
  const Target target = resolve(warp, op, address_slot, lanes);
  bool changed = false;
  for (const int lane : Lanes(lanes)) {
    if (has_lane(target.shape.active, lane)) {
      changed |= update(lane, target.base + target.shape.offsets[lane]);
    } else {
      alignas(kWidestAccess) std::array<std::byte, kWidestAccess> undefined;
      undefined.fill(warp.runner().job().memory.fresh());
      update(lane, undefined.data());
    }
  }
  warp.runner().work_left -= std::popcount(lanes);
  return after_strong_access(warp, op, target, changed);
}

/// Slots: a result for each element, then a value for each, then for a swap its new value, then the address.
template <class U>
const Op* run_atomic(Warp& warp, const Op& op, Mask lanes) {
  const AccessSite& site = site_of(warp, op);
  const auto update = static_cast<Update>(site.operation);
  const bool swaps = update == Update::compare_and_swap;
  const size_t length = site.width / sizeof(U), address_slot = 2 * length + swaps;
  const bool shared = site.space == ptx::Space::shared ||
                      (site.wide_address &&
                       in_window(warp.lanes_of<Address>(op.slots[address_slot])[first_lane(lanes)], kSharedWindow));
  return update_each_lane(warp, op, address_slot, lanes, [&](int lane, std::byte* place) {
    const auto operand = [&](size_t slot) { return static_cast<U>(warp.lanes_of<Held<U>>(op.slots[slot])[lane]); };
    bool changed = false;
    for (size_t i = 0; i < length; ++i, place += sizeof(U)) {
      U old;
      std::memcpy(&old, place, sizeof old);
      const U value = operand(length + i);
      const auto next =
          static_cast<U>(swaps ? (old == value ? operand(2) : old) : updated(update, site.type, !shared, old, value));
      std::memcpy(place, &next, sizeof next);
      changed |= next != old;
      warp.lanes_of<Held<U>>(op.slots[i])[lane] = old;
    }
    return changed;
  });
}

/// The same for the commonest atomic, an addition to one 32-bit integer.
const Op* run_word_addition(Warp& warp, const Op& op, Mask lanes) {
  uint32_t* const results = warp.lanes_of<uint32_t>(op.slots[0]);
  const uint32_t* const values = warp.lanes_of<uint32_t>(op.slots[1]);
  return update_each_lane(warp, op, 2, lanes, [=](int lane, std::byte* place) {
    const uint32_t value = values[lane];
    auto& word = *reinterpret_cast<uint32_t*>(place);
    results[lane] = std::exchange(word, word + value);
    return value != 0;
  });
}

/// Slots: the halves of the result, of the new value and of the value to compare with, then the address.
const Op* swap_128_bits(Warp& warp, const Op& op, Mask lanes) {
  using Halves = std::array<uint64_t, 2>;
  const bool compares = static_cast<Update>(site_of(warp, op).operation) == Update::compare_and_swap;
  return update_each_lane(warp, op, 6, lanes, [&](int lane, std::byte* place) {
    const auto half = [&](size_t slot) -> uint64_t& { return warp.lanes_of<uint64_t>(op.slots[slot])[lane]; };
    Halves old;
    std::memcpy(&old, place, sizeof old);
    const Halves next = !compares || old == Halves{half(4), half(5)} ? Halves{half(2), half(3)} : old;
    std::memcpy(place, &next, sizeof next);
    half(0) = old[0];
    half(1) = old[1];
    return next != old;
  });
}

void emit_128_bit_swap(Builder& b, AccessSite site) {
  const auto update = static_cast<Update>(site.operation);
  Builder::require(update == Update::exchange || update == Update::compare_and_swap);
  site.width = 16;
  std::vector<Slot> sources = b.halves(update == Update::exchange ? 2 : 3);
  for (const Slot compared : b.halves(2)) sources.push_back(compared);
  emit_access(b, swap_128_bits, site, b.halves(0), sources, address_operand(b, 1));
}

}  // namespace

void take_reduction(Builder& b, AccessSite& site) {
  const auto update = b.take_one_of({"add", "min", "max", "inc", "dec", "and", "or", "xor"});
  if (!update) throw Unsupported{};
  site.kind = AccessKind::atomic;
  site.role = analysis::Role::atomic;
  site.operation = static_cast<uint8_t>(*update);
  site.type = b.take_type();
  b.take("noftz");
  Builder::require(size_of(site.type) > 1 && site.type != Type::tf32);
  b.program().order_matters = b.program().synchronises = b.program().needs_other_orders = true;
}

void reduce_into(const AccessSite& site, std::byte* place, const std::byte* value) {
  uint64_t old = 0, operand = 0;
  std::memcpy(&old, place, size_of(site.type));
  std::memcpy(&operand, value, size_of(site.type));
  const uint64_t next = updated(static_cast<Update>(site.operation), site.type, /*flushes=*/false, old, operand);
  std::memcpy(place, &next, size_of(site.type));
}

void atomic(Builder& b) {
  const bool returns = b.instruction().opcode == "atom";
  AccessSite site{.space = take_space(b), .kind = AccessKind::atomic, .role = analysis::Role::atomic};
  take_consistency(b).apply_to(site);
  const auto update = b.take_one_of({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  if (!update) throw Unsupported{};
  site.operation = static_cast<uint8_t>(*update);
  site.swaps = static_cast<Update>(*update) >= Update::exchange;
  site.observes = b.result_is_used();
  site.uses_flag = b.idioms().uses_flag[b.position()];
  site.overwrites = static_cast<Update>(*update) == Update::exchange;
  b.ignore({"L2::"});
  if (b.take("b128")) return emit_128_bit_swap(b, site);

  site.type = b.take_type();
  Builder::require(size_of(site.type) != 1 && site.type != Type::tf32);
  b.take("noftz");
  b.take_one_of({"v2", "v4"});
  site.commutes = is_integer(site.type) && commutes(static_cast<Update>(*update)) && !site.observes && !site.acquires &&
                  !site.releases;
  const uint32_t length = b.instruction().vector_length();
  site.width = size_of(site.type) * length;
  std::vector<Slot> results, sources;
  for (uint32_t i = 0; i < length; ++i) {
    results.push_back(returns ? b.result(b.elements(0, length)[i], site.type) : b.temporary(site.type));
    sources.push_back(b.source(b.elements(returns + 1, length)[i], site.type));
  }
  if (static_cast<Update>(*update) == Update::compare_and_swap) {
    Builder::require(length == 1);
    sources.push_back(b.source(3, site.type));
  }
  const AddressOperand address = address_operand(b, returns);
  const uint32_t size = size_of(site.type);
  const bool adds_words =
      static_cast<Update>(*update) == Update::add && is_integer(site.type) && size == 4 && length == 1;
  emit_access(b,
              adds_words  ? run_word_addition
              : size == 2 ? run_atomic<uint16_t>
              : size == 4 ? run_atomic<uint32_t>
                          : run_atomic<uint64_t>,
              site, results, sources, address);
}

}  // namespace warplab::emulator::ops
