#include "grader/analysis/races/conflicts.hpp"

#include <gtest/gtest.h>

#include <random>

namespace warplab::analysis {
namespace {

constexpr int kWarps = 2;
constexpr size_t kBytes = 4096;
constexpr std::array<AccessSite, 4> kSites{{{.role = Role::read},
                                            {.role = Role::poll},
                                            {.kind = AccessKind::store, .role = Role::write},
                                            {.kind = AccessKind::atomic, .role = Role::atomic}}};

/// Plays a random program to the detector, and to a slow model that compares every access with every earlier one.
class Trial {
 public:
  explicit Trial(uint32_t seed) : random_(seed), shared_(seed % 2) {}

  /// Stops at the first race that the model sees, which the detector must see too, and no sooner. True if there was
  /// one.
  bool play() {
    for (block_ = 0; block_ < (shared_ ? 1 : 2); ++block_) {
      order_.reset(block_, kWarps);
      for (int interval = 0; interval < 3; ++interval, ++barriers_) {
        for (warp_ = 0; warp_ < kWarps; ++warp_) {
          ordering_.switch_to(order_, warp_);
          history_.switch_warp();
          for (uint32_t step = random_() % 4; step > 0; --step) {
            if (random_() % 4 == 0) sync_warp();
            if (access()) return true;
          }
        }
        ordering_.sync_block();
        if (shared_) history_.settle();
      }
    }
    return false;
  }

 private:
  struct Seen {
    uint32_t block, warp;
    int lane, barriers, warp_syncs;
    Role role;
    uint64_t begin, end;
  };

  void sync_warp() {
    ordering_.sync_lanes(kAllLanes, true);
    ++warp_syncs_[warp_];
  }

  static bool races(const Seen& a, const Seen& b) {
    if (a.end <= b.begin || b.end <= a.begin || (a.role == b.role && a.role != Role::write)) return false;
    if (a.block != b.block) return true;
    return a.barriers == b.barriers && (a.warp != b.warp || (a.lane != b.lane && a.warp_syncs == b.warp_syncs));
  }

  bool access() {
    const Role role = std::array{Role::read, Role::read, Role::read, Role::write, Role::atomic}[random_() % 5];
    const uint32_t width = random_() % 4 ? 4 : 1 << random_() % 5;
    const Mask active = random_() % 2 ? kAllLanes : kAllLanes >> random_() % 32;
    const uint64_t first = random_() % 5 * 32 + (random_() % 8 == 0),
                   stride = std::array{1, 1, 1, 1, 2, 0}[random_() % 6];
    std::array<Address, kWarpSize> addresses{};
    bool expected = false;
    for (const int lane : Lanes(active)) {
      addresses[lane] = (first + lane * stride) * width;
      const Seen now{
          block_, warp_, lane, barriers_, warp_syncs_[warp_], role, addresses[lane], addresses[lane] + width};
      for (const Seen& earlier : seen_) expected |= races(earlier, now);
      seen_.push_back(now);
    }

    Shape shape;
    shape.assign(addresses.data(), active, width);
    const Tag tag =
        history_.add({ordering_.now(), block_, static_cast<uint32_t>(role), warp_, static_cast<uint32_t>(role)});
    const std::array<std::byte, kBytes> zeros{};
    std::vector<Conflict> found;
    const auto index = static_cast<uint32_t>(role);
    const Buffer buffer{.space = shared_ ? device::Space::shared : device::Space::global};
    const Access made{index, kSites[index], buffer, shape, addresses[0], &zeros[addresses[0]], zeros.data()};
    find_conflicts({made, kSites, tag}, shadow_, history_, ordering_, found);
    EXPECT_EQ(!found.empty(), expected);
    return expected;
  }

  std::mt19937 random_;
  bool shared_;
  Shadow shadow_{kBytes};
  History history_;
  Ordering ordering_;
  BlockOrder order_;
  uint32_t block_ = 0, warp_ = 0;
  int barriers_ = 0;
  std::array<int, kWarps> warp_syncs_{};
  std::vector<Seen> seen_;
};

TEST(Races, AgreeWithTheSlowModel) {
  constexpr int kTrials = 4000;
  int racy = 0;
  for (int seed = 0; seed < kTrials && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    racy += Trial(seed).play();
  }
  EXPECT_GT(racy, kTrials / 10);
  EXPECT_LT(racy, kTrials * 9 / 10);
}

}  // namespace
}  // namespace warplab::analysis
