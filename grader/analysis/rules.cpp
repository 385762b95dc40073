#include "grader/analysis/rules.hpp"

#include <algorithm>

namespace warplab::analysis {
namespace {

using device::kBanks;
using device::kLineBytes;
using device::kSectorBytes;

Mask lanes_from(int first, int count) { return kAllLanes >> (kWarpSize - count) << first; }

bool partners_agree(const WarpAccess& access, Mask group, int partner, bool if_absent) {
  for (const int lane : Lanes(group)) {
    const int other = lane ^ partner;
    if (!(has_lane(group, other) ? access.addresses[lane] == access.addresses[other] : if_absent)) return false;
  }
  return true;
}

/// Whether two groups of a wide load can share a pass, banks permitting: each lane must want what its neighbour, or its
/// neighbour but one, wants. For the first half-warp of a 16-byte load the H100 counts otherwise, for no reason that we
/// know: the neighbour must be there too, unless lane 31 is out, and then anything goes.
bool may_share_a_pass(const WarpAccess& access, Mask groups, int first_lane) {
  const bool strict = access.width == 16 && first_lane == 0;
  if (strict && !has_lane(access.active, kWarpSize - 1)) return true;
  return partners_agree(access, groups, 1, !strict) || partners_agree(access, groups, 2, !strict);
}

/// The distinct words in the fullest bank. A wide access is aligned, so its other words conflict as its first does.
int passes(const WarpAccess& access, Mask group) {
  std::array<Mask, kBanks> distinct{};
  std::array<uint8_t, kBanks> words{};
  int fullest = 0;
  for (const int lane : Lanes(group)) {
    const Address word = access.addresses[lane] / 4;
    Mask others = distinct[word % kBanks];
    while (others != 0 && access.addresses[first_lane(others)] / 4 != word) others &= others - 1;
    if (others != 0) continue;
    distinct[word % kBanks] |= Mask{1} << lane;
    fullest = std::max<int>(fullest, ++words[word % kBanks]);
  }
  return fullest;
}

int distinct_addresses(const WarpAccess& access) {
  std::array<Mask, kBanks> distinct{};
  int count = 0;
  for (const int lane : Lanes(access.active)) {
    Mask& in_bank = distinct[access.addresses[lane] / 4 % kBanks];
    Mask others = in_bank;
    while (others != 0 && access.addresses[first_lane(others)] != access.addresses[lane]) others &= others - 1;
    count += others == 0;
    in_bank |= Mask{others == 0} << lane;
  }
  return count;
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
  const int addresses = distinct_addresses(access);
  Cost cost{static_cast<uint16_t>(addresses * access.width), static_cast<uint8_t>(std::popcount(access.active))};
  const auto serve = [&](int wavefronts) {
    cost.wavefronts += wavefronts;
    cost.ideal += wavefronts != 0;
  };
  const bool load = access.kind == AccessKind::load;
  if (access.width <= 4 || (load && addresses == 1 && cost.lanes <= kWarpSize / 2)) {
    serve(passes(access, access.active));
    return cost;
  }
  const int group = kLineBytes / static_cast<int>(access.width);
  for (int first = 0; first < kWarpSize; first += 2 * group) {
    const Mask both = access.active & lanes_from(first, 2 * group);
    if (load && may_share_a_pass(access, both, first) && passes(access, both) == 1) {
      serve(1);
    } else {
      serve(passes(access, both & lanes_from(first, group)));
      serve(passes(access, both & ~lanes_from(first, group)));
    }
  }
  return cost;
}

}  // namespace warplab::analysis
