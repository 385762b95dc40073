#include "grader/analysis/rules.hpp"

#include <algorithm>

namespace warplab::analysis {
namespace {

using device::kBanks;
using device::kLineBytes;
using device::kSectorBytes;

bool partners_agree(const WarpAccess& access, int partner) {
  for (const int lane : Lanes(access.active)) {
    const int other = lane ^ partner;
    if (has_lane(access.active, other) && access.addresses[lane] != access.addresses[other]) return false;
  }
  return true;
}

/// A warp for up to 4 bytes a lane, a half for 8, a quarter for 16; twice that for loads shared by pairs of lanes.
int lanes_served_together(const WarpAccess& access) {
  if (access.width <= 4) return kWarpSize;
  const bool paired = access.kind == AccessKind::load && (partners_agree(access, 1) || partners_agree(access, 2));
  return kLineBytes / static_cast<int>(access.width) * (paired ? 2 : 1);
}

/// Calls `visit(address, lanes)` for each distinct address, in rising order.
template <class Visit>
void for_each_address(const WarpAccess& access, Visit visit) {
  std::array<Address, kWarpSize> sorted;
  auto end = sorted.begin();
  for (const int lane : Lanes(access.active)) *end++ = access.addresses[lane];
  if (!std::is_sorted(sorted.begin(), end)) std::sort(sorted.begin(), end);
  for (auto first = sorted.begin(); first != end;) {
    const auto last = std::find_if(first, end, [&](Address address) { return address != *first; });
    visit(*first, static_cast<int>(last - first));
    first = last;
  }
}

}  // namespace

Cost global_cost(const WarpAccess& access) {
  Cost cost{.lanes = static_cast<uint8_t>(std::popcount(access.active))};
  Address previous = ~Address{0};
  int sector_uses = 0;
  for_each_address(access, [&](Address address, int lanes) {
    cost.bytes += access.width;
    cost.lines += address / kLineBytes != previous / kLineBytes;
    if (address / kSectorBytes != previous / kSectorBytes) sector_uses = 0;
    const int uses = std::max(sector_uses, access.kind == AccessKind::atomic ? lanes : 1);
    cost.sectors += uses - sector_uses;
    sector_uses = uses;
    previous = address;
  });
  cost.ideal = (cost.bytes + kSectorBytes - 1) / kSectorBytes;
  return cost;
}

Cost shared_cost(const WarpAccess& access) {
  Cost cost{.lanes = static_cast<uint8_t>(std::popcount(access.active))};
  const int group_size = lanes_served_together(access);
  // A wide access is aligned, so its other words conflict exactly as its first does.
  std::array<uint8_t, kWarpSize> words_in_bank;
  std::array<Mask, kBanks> distinct_in_bank{};
  for (int first = 0; first < kWarpSize; first += group_size) {
    const Mask group = access.active & (kAllLanes >> (kWarpSize - group_size) << first);
    words_in_bank.fill(0);
    int fullest = 0;
    for (const int lane : Lanes(group)) {
      const Address address = access.addresses[lane];
      const auto bank = static_cast<size_t>(address / 4 % kBanks);
      bool new_address = true, new_word = true;
      for (const int other : Lanes(distinct_in_bank[bank])) {
        new_address &= access.addresses[other] != address;
        new_word &= !has_lane(group, other) || access.addresses[other] / 4 != address / 4;
      }
      if (new_address) cost.bytes += access.width;
      if (new_address || new_word) distinct_in_bank[bank] |= Mask{1} << lane;
      if (new_word) fullest = std::max<int>(fullest, ++words_in_bank[bank]);
    }
    cost.wavefronts += fullest;
    cost.ideal += group != 0;
  }
  return cost;
}

}  // namespace warplab::analysis
