// cp.async.bulk, between global and shared memory. The copy is made at once, by the thread that asks for it.

#include "grader/emulator/address_map.hpp"
#include "grader/emulator/ops/addressing.hpp"
#include "grader/emulator/ops/transfer.hpp"
#include "grader/emulator/ops/translations.hpp"

namespace warplab::emulator::ops {
namespace {

constexpr uint32_t kBulkPiece = 16;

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

/// Slots: the destination, the source, the size. Sites: the request, the load, the store. `immediate` is the slot of
/// the global address.
const Op* run_bulk_copy(Warp& warp, const Op& op, Mask lanes) {
  Runner& runner = warp.runner();
  const auto size_of_copy = [&](int lane) {
    return std::min<uint32_t>(warp.lanes_of<uint32_t>(op.slots[2])[lane], kMostSharedBytes) / kBulkPiece * kBulkPiece;
  };
  for (const int lane : Lanes(lanes)) {
    request_in_bulk(warp, op.index, warp.lanes_of<Address>(op.slots[op.immediate])[lane], size_of_copy(lane));
    const Mask issuer = Mask{1} << lane;
    for (uint32_t done = 0; done < size_of_copy(lane); done += kBulkPiece) {
      Staging staging;
      std::byte* const bytes = staging.bytes.data();
      gather<kBulkPiece>(warp, runner.memory.resolve(warp, op.index + 1, warp.at(op.slots[1]), done, issuer, nullptr),
                         issuer, bytes);
      scatter<kBulkPiece>(runner.memory.resolve(warp, op.index + 2, warp.at(op.slots[0]), done, issuer, bytes), bytes);
    }
  }
  ++runner.progress;
  return &op + 1;
}

}  // namespace

void copy_in_bulk(Builder& b) {
  if (b.take_one_of({"commit_group", "wait_group"})) return b.ignore({"read"});
  const bool stores = b.take("bulk_group");
  Builder::require((stores || b.take("mbarrier::complete_tx::bytes")) && b.take("global"));
  Builder::require(take_space(b) == (stores ? ptx::Space::global : ptx::Space::shared));
  b.ignore({"L2::"});
  const std::vector<Slot> sources{whole_address(b, 0, ptx::Type::u64), whole_address(b, 1, ptx::Type::u64),
                                  b.source(2, ptx::Type::u32)};
  Op& op = b.emit(run_bulk_copy, {}, sources);
  op.immediate = stores ? 0 : 1;
  op.index = b.add_site({.space = ptx::Space::global,
                         .kind = stores ? AccessKind::store : AccessKind::load,
                         .width = kBulkPiece,
                         .bulk = true});
  const ptx::Rewrite uncounted{.requests = 0};
  b.add_site({.space = stores ? ptx::Space::shared : ptx::Space::global, .width = kBulkPiece, .rewrite = uncounted});
  b.add_site({.space = stores ? ptx::Space::global : ptx::Space::shared,
              .kind = AccessKind::store,
              .width = kBulkPiece,
              .role = analysis::Role::write,
              .rewrite = uncounted});
  if (!stores) emit_completion(b, 3, b.source(2, ptx::Type::u64));
}

}  // namespace warplab::emulator::ops
