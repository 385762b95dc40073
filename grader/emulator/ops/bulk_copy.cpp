// The bulk instructions, which one thread asks for and the copy engine carries out.
//
// A copy into shared memory is made at once, as its barrier orders all that follows. One out of it is made only when it
// is waited for, or when its thread ends, so that a missing wait shows.

#include <cstring>

#include "grader/emulator/address_map.hpp"
#include "grader/emulator/ops/addressing.hpp"
#include "grader/emulator/ops/transfer.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

constexpr uint32_t kBulkPiece = 16;
constexpr size_t kMostPendingStores = 256;
constexpr ptx::Rewrite kUncounted{.requests = 0};

/// Each 512 bytes count as one request of 16 bytes a lane.
void request_in_bulk(Warp& warp, uint32_t site, Address begin, uint32_t size) {
  constexpr Address kRequestBytes = Address{kBulkPiece} * kWarpSize;
  for (Address start = begin; start < begin + size; start += kRequestBytes) {
    std::array<Address, kWarpSize> addresses;
    Mask lanes = 0;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      addresses[lane] = start + Address{kBulkPiece} * lane;
      lanes |= Mask{addresses[lane] - begin < size} << lane;
    }
    if (lanes != 0)
      warp.runner().memory.request_only(site, reinterpret_cast<const std::byte*>(addresses.data()), 0, lanes);
  }
}

Target resolve_lane(Warp& warp, uint32_t site, int lane, Address address, const Staging* incoming = nullptr) {
  std::array<Address, kWarpSize> addresses{};
  addresses[lane] = address;
  return warp.runner().memory.resolve(warp, site, reinterpret_cast<const std::byte*>(addresses.data()), 0,
                                      Mask{1} << lane, incoming ? incoming->bytes.data() : nullptr);
}

void write_piece(Warp& warp, const BulkCopy& copy, uint32_t offset, const Staging& staging) {
  const Target target = resolve_lane(warp, copy.sites + 2, copy.lane, copy.to + offset, &staging);
  if (target.site.kind == AccessKind::store) return scatter<kBulkPiece>(target, staging.bytes.data());
  for (uint32_t at = 0; at < kBulkPiece && target.shape.active != 0; at += size_of(target.site.type)) {
    reduce_into(target.site, target.base + at, &staging.bytes[copy.lane * kBulkPiece + at]);
  }
}

/// Reads the source and returns a hash of it. With `writes`, the copy is made too.
uint64_t go_through(Warp& warp, const BulkCopy& copy, bool writes) {
  uint64_t hash = 0;
  for (uint32_t done = 0; done < copy.size; done += kBulkPiece) {
    Staging staging;
    gather<kBulkPiece>(warp, resolve_lane(warp, copy.sites + 1, copy.lane, copy.from + done), Mask{1} << copy.lane,
                       staging.bytes.data());
    const auto* piece = reinterpret_cast<const char*>(&staging.bytes[size_t{kBulkPiece} * copy.lane]);
    hash = hash * 31 + std::hash<std::string_view>()({piece, kBulkPiece});
    if (writes) write_piece(warp, copy, done, staging);
  }
  warp.runner().progress += writes;
  return hash;
}

void complete_store(Warp& warp, const BulkCopy& copy) {
  if (go_through(warp, copy, true) == copy.source_hash) return;
  warp.runner().findings.source_overwritten(warp, copy.lane, warp.runner().job().program.sites[copy.sites].where);
}

/// Slots: the destination, the source, the size. Sites: the request, the load, the store.
template <bool kStores>
const Op* start_bulk_copy(Warp& warp, const Op& op, Mask lanes) {
  for (const int lane : Lanes(lanes)) {
    const uint32_t size = std::min<uint32_t>(warp.lanes_of<uint32_t>(op.slots[2])[lane], kMostSharedBytes);
    BulkCopy copy{warp.lanes_of<Address>(op.slots[0])[lane], warp.lanes_of<Address>(op.slots[1])[lane],
                  size / kBulkPiece * kBulkPiece, op.index, lane};
    request_in_bulk(warp, op.index, kStores ? copy.to : copy.from, copy.size);
    copy.source_hash = go_through(warp, copy, !kStores);
    if (!kStores) continue;
    if (warp.pending_stores.size() == kMostPendingStores) {
      complete_store(warp, warp.pending_stores.front());
      warp.pending_stores.erase(warp.pending_stores.begin());
    }
    warp.pending_stores.push_back(copy);
  }
  return &op + 1;
}

const Op* commit_stores(Warp& warp, const Op& op, Mask lanes) {
  for (BulkCopy& copy : warp.pending_stores) copy.commits += has_lane(lanes, copy.lane);
  return &op + 1;
}

const Op* wait_for_stores(Warp& warp, const Op& op, Mask lanes) {
  complete_bulk_stores(warp, lanes, op.immediate);
  return &op + 1;
}

/// Slots: the address, the size. `immediate` is 1 for zeros, and 0 for undefined bytes.
const Op* fill_in_bulk(Warp& warp, const Op& op, Mask lanes) {
  Staging staging;
  staging.bytes.fill(op.immediate != 0 ? std::byte{0} : warp.runner().job().memory.fresh());
  for (const int lane : Lanes(lanes)) {
    const uint32_t size = std::min<uint32_t>(warp.lanes_of<uint32_t>(op.slots[1])[lane], kMostSharedBytes);
    for (uint32_t done = 0; done < size; done += 8) {
      const Address address = warp.lanes_of<Address>(op.slots[0])[lane] + done;
      scatter<8>(resolve_lane(warp, op.index, lane, address, &staging), staging.bytes.data());
    }
  }
  ++warp.runner().progress;
  return &op + 1;
}

void emit_fill(Builder& b, bool zeros) {
  const uint32_t site = b.add_site({.space = take_space(b),
                                    .kind = AccessKind::store,
                                    .width = 8,
                                    .role = analysis::Role::write,
                                    .rewrite = kUncounted});
  Op& op = b.emit(fill_in_bulk, {}, {whole_address(b, 0, ptx::Type::u64), b.source(1, ptx::Type::u32)});
  op.index = site;
  op.immediate = zeros;
}

void emit_bulk_copy(Builder& b, bool reduces) {
  const bool stores = b.take("bulk_group");
  Builder::require((stores || (!reduces && b.take("mbarrier::complete_tx::bytes"))) && b.take("global"));
  Builder::require(take_space(b) == (stores ? ptx::Space::global : ptx::Space::shared));
  b.ignore({"L2::"});
  AccessSite written{.space = stores ? ptx::Space::global : ptx::Space::shared,
                     .kind = AccessKind::store,
                     .width = kBulkPiece,
                     .role = analysis::Role::write,
                     .rewrite = kUncounted};
  if (reduces) take_reduction(b, written);
  const std::vector<Slot> sources{whole_address(b, 0, ptx::Type::u64), whole_address(b, 1, ptx::Type::u64),
                                  b.source(2, ptx::Type::u32)};
  b.emit(stores ? start_bulk_copy<true> : start_bulk_copy<false>, {}, sources).index =
      b.add_site({.space = ptx::Space::global,
                  .kind = stores ? written.kind : AccessKind::load,
                  .width = kBulkPiece,
                  .bulk = true});
  b.add_site({.space = stores ? ptx::Space::shared : ptx::Space::global, .width = kBulkPiece, .rewrite = kUncounted});
  b.add_site(written);
  if (!stores) emit_completion(b, 3, b.source(2, ptx::Type::u64));
}

}  // namespace

void complete_bulk_stores(Warp& warp, Mask lanes, int64_t groups_left) {
  const auto due = [&](const BulkCopy& copy) { return has_lane(lanes, copy.lane) && copy.commits > groups_left; };
  for (const BulkCopy& copy : warp.pending_stores) {
    if (due(copy)) complete_store(warp, copy);
  }
  std::erase_if(warp.pending_stores, due);
}

void copy_in_bulk(Builder& b) {
  if (b.instruction().has("prefetch") && !b.instruction().has("tensor")) {
    hint(b);
  } else if (b.take("commit_group")) {
    b.emit(commit_stores, {}, {});
  } else if (b.take("wait_group")) {
    b.take("read");
    b.emit(wait_for_stores, {}, {}).immediate = b.operand(0).value;
  } else {
    emit_bulk_copy(b, b.take("reduce"));
  }
}

void clear_in_bulk(Builder& b) {
  b.ignore({"bulk", "weak"});
  emit_fill(b, /*zeros=*/true);
}

void discard(Builder& b) {
  Builder::require(b.take("L2"));
  emit_fill(b, /*zeros=*/false);
}

}  // namespace warplab::emulator::ops
