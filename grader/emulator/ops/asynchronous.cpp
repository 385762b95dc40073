// cp.async.
//
// A copy reads its source at once but writes only when it is waited for, so that a missing wait shows as a wrong
// result. A card may write at any time in between, so races are looked for at both ends.

#include <algorithm>
#include <cstring>

#include "grader/analysis/observers.hpp"
#include "grader/emulator/ops/addressing.hpp"
#include "grader/emulator/ops/lanewise.hpp"
#include "grader/emulator/ops/transfer.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

using analysis::Role;
using ptx::Type;

constexpr size_t kMostPendingCopies = 1024;

void complete(Warp& warp, PendingCopy& copy, Mask lanes) {
  if (lanes == 0) return;
  const auto* addresses = reinterpret_cast<const std::byte*>(copy.addresses.data());
  const Target target = warp.runner().memory.resolve(warp, copy.site, addresses, 0, lanes, copy.data.data());
  (target.site.width == 4 ? scatter<4> : target.site.width == 8 ? scatter<8> : scatter<16>)(target, copy.data.data());
  copy.lanes &= ~lanes;
  ++warp.runner().progress;
}

/// A copy that bypasses L1 is counted by where it lands: each global line takes a sector for each 32 bytes of shared
/// memory that it reaches into. In a row that starts 16 bytes into such a place, that is one more than it has.
/// Returns the difference from the sectors that the lanes read.
int sectors_split(const Source<Address>& from, int64_t offset, const Source<uint32_t>& to, Mask lanes) {
  const auto source = [&](int lane) { return from[lane] + offset; };
  const Mask in_pairs =
      mask_of([&](int lane) { return (source(lane) ^ source(lane ^ 1)) == 16 && (to[lane] ^ to[lane ^ 1]) == 16; });
  if (lanes == kAllLanes && in_pairs == kAllLanes) return 0;
  int more = 0;
  for (Mask left = lanes; left != 0;) {
    const Address line = source(first_lane(left)) / device::kLineBytes;
    const Mask together = left & mask_of([&](int lane) { return source(lane) / device::kLineBytes == line; });
    left &= ~together;
    std::array<uint32_t, kWarpSize> places;
    int landings = 0;
    uint32_t sectors = 0;
    for (const int lane : Lanes(together)) {
      sectors |= 1U << source(lane) % device::kLineBytes / device::kSectorBytes;
      places[landings] = to[lane] / device::kSectorBytes;
      landings += std::count(places.begin(), places.begin() + landings, places[landings]) == 0;
    }
    more += landings - std::popcount(sectors);
  }
  return more;
}

void tell_of_split_sectors(Warp& warp, const Op& op, Mask lanes) {
  const int more =
      sectors_split(Source<Address>(warp.at(op.slots[2])), op.immediate, Source<uint32_t>(warp.at(op.slots[0])), lanes);
  if (more != 0) warp.runner().observers.tell([&](auto& observer) { observer.split_sectors(op.index, more); });
}

/// Slots: the shared address, the bytes to read, the global address. Sites: the load, the store, for a copy that
/// reads less than it writes uncounted loads of the whole and of one byte, and the start of the store.
template <bool kBypasses>
const Op* start_copy(Warp& warp, const Op& op, Mask lanes) {
  if (warp.pending_copies.size() == kMostPendingCopies) {
    complete(warp, warp.pending_copies.front(), warp.pending_copies.front().lanes);
    warp.pending_copies.erase(warp.pending_copies.begin());
  }
  const uint32_t width = site_of(warp, op).width;
  PendingCopy& copy = warp.pending_copies.emplace_back(PendingCopy{op.index + 1, lanes, warp.committed_groups});
  std::memcpy(copy.addresses.data(), warp.at(op.slots[0]), sizeof copy.addresses);
  const Source<uint32_t> sizes(warp.at(op.slots[1]));
  const Mask whole = lanes & mask_of([&](int lane) { return sizes[lane] >= width; });
  const auto read = width == 4 ? gather<4> : width == 8 ? gather<8> : gather<16>;
  const auto started = [&] {
    warp.runner().memory.resolve(warp, op.index + 4, warp.at(op.slots[0]), 0, lanes, copy.data.data());
    return &op + 1;
  };
  if (whole == lanes) {
    read(warp, resolve(warp, op, 2, lanes), lanes, copy.data.data());
    if (kBypasses) tell_of_split_sectors(warp, op, lanes);
    return started();
  }

  MemoryUnit& memory = warp.runner().memory;
  const std::byte* from = warp.at(op.slots[2]);
  const auto longer_than = [&](uint32_t size) { return lanes & mask_of([&](int lane) { return sizes[lane] > size; }); };
  if (const Mask reading = longer_than(0)) {
    memory.request_only(op.index, from, op.immediate, reading);
    if (kBypasses) tell_of_split_sectors(warp, op, reading);
  }
  Staging staging;
  const auto take = [&](Mask part, uint32_t offset, uint32_t size) {
    for (const size_t lane : Lanes(part))
      std::memcpy(&copy.data[lane * width + offset], &staging.bytes[lane * size], size);
  };
  if (whole)
    read(warp, memory.resolve(warp, op.index + 2, from, op.immediate, whole, nullptr), whole, staging.bytes.data());
  take(whole, 0, width);
  for (uint32_t offset = 0; (longer_than(offset) & ~whole) != 0; ++offset) {
    const Mask part = longer_than(offset) & ~whole;
    gather<1>(warp, memory.resolve(warp, op.index + 3, from, op.immediate + offset, part, nullptr), part,
              staging.bytes.data());
    take(part, offset, 1);
  }
  return started();
}

const Op* commit_copies(Warp& warp, const Op& op, Mask lanes) {
  for (const int lane : Lanes(lanes)) ++warp.committed_groups[lane];
  return &op + 1;
}

/// `immediate` is how many of the latest groups may stay pending; -1 waits for copies not yet committed too.
const Op* wait_for_copies(Warp& warp, const Op& op, Mask lanes) {
  for (PendingCopy& copy : warp.pending_copies) {
    const auto due = [&](int lane) { return int64_t{warp.committed_groups[lane] - copy.groups[lane]} > op.immediate; };
    complete(warp, copy, copy.lanes & lanes & mask_of(due));
    warp.runner().work_left -= 2;
  }
  std::erase_if(warp.pending_copies, [](const PendingCopy& copy) { return copy.lanes == 0; });
  return &op + 1;
}

uint32_t size_unless(bool ignored, uint32_t size) { return ignored ? 0 : size; }

void copy(Builder& b) {
  const bool bypasses = b.take("cg");
  Builder::require((bypasses || b.take("ca")) && b.instruction().space() == ptx::Space::shared);
  take_space(b);
  b.ignore({"L2::"});
  const auto width = static_cast<uint32_t>(b.operand(2).value);
  Builder::require(width == 4 || width == 8 || width == 16);
  const Slot destination = whole_address(b, 0, Type::u32);
  Slot size = b.constant(width, Type::u32);
  if (b.operand_count() > (b.instruction().has("L2::cache_hint") ? 4 : 3)) {
    const ptx::Operand& given = b.operand(3);
    const bool flag = given.kind == ptx::Operand::Kind::reg && b.function().registers[given.index] == Type::pred;
    size = flag ? compute(b, kSlow<size_unless>, {b.source(3, Type::pred), size}) : b.source(3, Type::u32);
  }
  const AddressOperand from = address_operand(b, 1);
  Builder::require(from.wide);
  emit_access(b, bypasses ? start_copy<true> : start_copy<false>,
              {.space = ptx::Space::global, .width = width, .asynchronous = true}, {}, {destination, size}, from)
      .work = 16;
  AccessSite store{.space = ptx::Space::shared,
                   .kind = AccessKind::store,
                   .width = width,
                   .role = Role::write,
                   .wide_address = false,
                   .asynchronous = true,
                   .rewrite = {.requests = 0}};
  b.add_site(store);
  for (const uint32_t bytes : {width, 1U})
    b.add_site({.space = ptx::Space::global, .width = bytes, .rewrite = {.requests = 0}});
  store.starts_copy = true;
  b.add_site(store);
}

}  // namespace

void copy_asynchronously(Builder& b) {
  Builder::require(b.take("async"));
  if (b.take("bulk")) {
    copy_in_bulk(b);
  } else if (b.take("commit_group")) {
    b.emit(commit_copies, {}, {});
  } else if (b.take("wait_group")) {
    b.emit(wait_for_copies, {}, {}).immediate = b.operand(0).value;
  } else if (b.take("wait_all")) {
    b.emit(wait_for_copies, {}, {}).immediate = -1;
  } else if (b.take("mbarrier")) {
    Builder::require(b.take("arrive") && b.take("b64"));
    const ptx::Space space = take_space(b);
    b.emit(wait_for_copies, {}, {}).immediate = -1;
    if (b.take("noinc")) emit_arrival(b, space);
  } else {
    copy(b);
  }
}

}  // namespace warplab::emulator::ops
