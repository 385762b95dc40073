#include "grader/analysis/counts/rules.hpp"

#include <algorithm>
#include <bitset>
#include <span>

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

/// Which of the cache's four banks of tags looks up the line: a hash of its address, measured up to 2 MiB.
uint32_t tag_bank(Address address) {
  constexpr Address kLow = 0b11'1010'1011'0101 * kLineBytes, kHigh = 0b01'0101'1101'1010 * kLineBytes;
  return std::popcount(address & kLow) % 2 + std::popcount(address & kHigh) % 2 * 2;
}

/// In a pass each tag bank serves one line, that of its first lane. A lane is held back if an earlier one wants the
/// same offset from that bank, be it in this line or another, and a sector counts in every pass that it is part of.
int atomic_sectors(const WarpAccess& access) {
  struct Bank {
    Address line = 0;
    std::bitset<kLineBytes> wanted;
    std::bitset<kLineBytes / kSectorBytes> served;
  };
  int sectors = 0;
  for (Mask waiting = access.active; waiting != 0;) {
    std::array<Bank, 4> banks;
    for (const int lane : Lanes(waiting)) {
      const Address line = access.addresses[lane] / kLineBytes, offset = access.addresses[lane] % kLineBytes;
      Bank& bank = banks[tag_bank(access.addresses[lane])];
      if (bank.wanted.none()) bank.line = line;
      if (bank.line == line && !bank.wanted[offset]) {
        sectors += !bank.served[offset / kSectorBytes];
        bank.served.set(offset / kSectorBytes);
        waiting &= ~(Mask{1} << lane);
      }
      bank.wanted.set(offset);
    }
  }
  return sectors;
}

}  // namespace

Cost global_cost(const WarpAccess& access) {
  Cost cost{.lanes = static_cast<uint8_t>(std::popcount(access.active))};
  std::array<Address, kWarpSize> sorted;
  auto end = sorted.begin();
  for (const int lane : Lanes(access.active)) *end++ = access.addresses[lane];
  if (!std::is_sorted(sorted.begin(), end)) std::sort(sorted.begin(), end);
  Address previous = ~Address{0};
  for (const Address address : std::span(sorted.begin(), end)) {
    cost.bytes += address != previous ? access.width : 0;
    cost.sectors += address / kSectorBytes != previous / kSectorBytes;
    cost.lines += address / kLineBytes != previous / kLineBytes;
    previous = address;
  }
  if (access.kind == AccessKind::atomic) cost.sectors = atomic_sectors(access);
  cost.ideal = (cost.bytes + kSectorBytes - 1) / kSectorBytes;
  return cost;
}

Cost bulk_cost(const WarpAccess& access) {
  constexpr int kLanesAPiece = kLineBytes / 16;
  Cost cost = global_cost(access);
  for (int lane = kLanesAPiece; lane < kWarpSize; lane += kLanesAPiece) {
    cost.sectors += has_lane(access.active, lane) && access.addresses[lane] % kSectorBytes != 0;
  }
  return cost;
}

Cost shared_cost(const WarpAccess& access, bool of_matrices) {
  const int addresses = distinct_addresses(access);
  Cost cost{static_cast<uint16_t>(addresses * access.width), static_cast<uint8_t>(std::popcount(access.active))};
  const auto serve = [&](int wavefronts) {
    cost.wavefronts += wavefronts;
    cost.ideal += wavefronts != 0;
  };
  const bool merges = access.kind == AccessKind::load && !of_matrices;
  if (access.width <= 4 || (merges && addresses == 1 && cost.lanes <= kWarpSize / 2)) {
    serve(passes(access, access.active));
    return cost;
  }
  const int group = kLineBytes / static_cast<int>(access.width);
  for (int first = 0; first < kWarpSize; first += 2 * group) {
    const Mask both = access.active & lanes_from(first, 2 * group);
    if (merges && may_share_a_pass(access, both, first) && passes(access, both) == 1) {
      serve(1);
    } else {
      serve(passes(access, both & lanes_from(first, group)));
      serve(passes(access, both & ~lanes_from(first, group)));
    }
  }
  return cost;
}

int l1_passes(const WarpAccess& access) {
  std::array<Mask, 4> lines{};  // For each bank of tags, the first lane in each of its lines.
  int most = shared_cost(access).wavefronts;
  for (const int lane : Lanes(access.active)) {
    Mask& in_bank = lines[tag_bank(access.addresses[lane])];
    Mask others = in_bank;
    while (others != 0 && (access.addresses[first_lane(others)] ^ access.addresses[lane]) >= kLineBytes)
      others &= others - 1;
    in_bank |= Mask{others == 0} << lane;
    most = std::max(most, std::popcount(in_bank));
  }
  return most;
}

}  // namespace warplab::analysis
