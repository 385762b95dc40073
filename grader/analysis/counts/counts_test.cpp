#include "grader/analysis/counts/counts.hpp"

#include <map>
#include <random>
#include <set>

#include "grader/analysis/test_stage.hpp"

namespace warplab::analysis {
namespace {

using device::Space;

WarpAccess strided(uint32_t width, uint64_t first, uint64_t stride, AccessKind kind = AccessKind::load) {
  WarpAccess access{kind, width};
  for (int lane = 0; lane < kWarpSize; ++lane) access.addresses[lane] = (first + lane * stride) * width;
  return access;
}

/// Runs, repeats, strides and noise, under full, ragged and sparse masks.
WarpAccess random_access(std::mt19937& random) {
  WarpAccess access{static_cast<AccessKind>(random() % 3), 1U << random() % 5};
  const std::array<Mask, 3> masks{kAllLanes, kAllLanes >> random() % 32, static_cast<Mask>(random() | 1 << 9)};
  access.active = masks[random() % 3];
  const uint64_t first = 5000 + random() % 64, stride = random() % 3 ? random() % 3 : random() % 40;
  const uint64_t shift = random() % 3, row = 1 << random() % 6, pitch = random() % 100, noise = random() % 4 ? 1 : 50;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    access.addresses[lane] =
        (first + (lane % row >> shift) * stride + lane / row * pitch + random() % noise) * access.width;
  }
  return access;
}

// The definitions, on a set of every byte. Where a count is more than its definition, the figures are a card's.

std::set<uint64_t> pieces(const WarpAccess& access, uint64_t size) {
  std::set<uint64_t> found;
  for (const int lane : Lanes(access.active)) {
    for (uint32_t byte = 0; byte < access.width; ++byte) found.insert((access.addresses[lane] + byte) / size);
  }
  return found;
}

/// No pass serves an address twice.
int least_atomic_sectors(const WarpAccess& access) {
  std::map<uint64_t, int> uses, most;
  for (const int lane : Lanes(access.active)) {
    const uint64_t address = access.addresses[lane];
    most[address / 32] = std::max(most[address / 32], ++uses[address]);
  }
  int total = 0;
  for (const auto& sector : most) total += sector.second;
  return total;
}

/// A bank gives one word a pass.
int fullest_bank(const WarpAccess& access) {
  std::array<int, 32> banks{};
  for (const uint64_t word : pieces(access, 4)) ++banks[word % 32];
  return *std::max_element(banks.begin(), banks.end());
}

TEST(Rules, GiveTheTextbookFigures) {
  EXPECT_EQ(global_cost(strided(4, 0, 1)).sectors, 4);
  EXPECT_EQ(global_cost(strided(8, 1, 1)).sectors, 9);
  EXPECT_EQ(global_cost(strided(8, 1, 1)).lines, 3);
  EXPECT_EQ(global_cost(strided(16, 0, 1)).excess(), 0);
  EXPECT_EQ(global_cost(strided(4, 0, 0, AccessKind::atomic)).sectors, 32);
  EXPECT_EQ(shared_cost(strided(4, 0, 32)).wavefronts, 32);
  EXPECT_EQ(shared_cost(strided(4, 0, 33)).wavefronts, 1);
  EXPECT_EQ(shared_cost(strided(16, 0, 0)).wavefronts, 2);
}

// From tests/probes/shared.tsv, for one request. tests/agreement has 750 more, with partial warps.
TEST(Rules, WideSharedLoadsTakeTheWavefrontsThatAnH100Counts) {
  struct Measured {
    uint32_t width, stride, shift, mask;  ///< Lane l reads element ((l >> shift) & mask) * stride.
    int wavefronts;
  };
  const std::vector<Measured> card{{8, 0, 0, 31, 1},   {8, 1, 0, 31, 2},  {8, 2, 0, 31, 4},  {8, 16, 0, 31, 32},
                                   {8, 17, 0, 31, 2},  {8, 1, 1, 31, 1},  {8, 1, 4, 31, 1},  {8, 1, 0, 1, 1},
                                   {8, 1, 0, 3, 2},    {8, 1, 0, 15, 2},  {16, 0, 0, 31, 2}, {16, 1, 0, 31, 4},
                                   {16, 8, 0, 31, 32}, {16, 9, 0, 31, 4}, {16, 1, 1, 31, 2}, {16, 1, 3, 31, 2},
                                   {16, 1, 0, 1, 2},   {16, 1, 0, 3, 4},  {16, 1, 0, 7, 4}};
  for (const Measured& row : card) {
    WarpAccess access{AccessKind::load, row.width};
    for (uint32_t l = 0; l < kWarpSize; ++l)
      access.addresses[l] = Address{l >> row.shift & row.mask} * row.stride * row.width;
    EXPECT_EQ(shared_cost(access).wavefronts, row.wavefronts) << "row " << &row - card.data();
  }
}

// An H100's l1tex__m_xbar2l1tex_read_sectors_mem_global_op_tma_ld, for one copy.
TEST(Rules, ABulkCopyMovesTheSectorsThatAnH100Counts) {
  const auto sectors = [](uint64_t begin, uint64_t size) {
    int total = 0;
    for (uint64_t done = 0; done < size; done += 512) {
      WarpAccess access = strided(16, (begin + done) / 16, 1);
      access.active >>= kWarpSize - std::min<uint64_t>(size - done, 512) / 16;
      total += bulk_cost(access).sectors;
    }
    return total;
  };
  EXPECT_EQ(sectors(0, 4096), 128);
  EXPECT_EQ(sectors(16, 4096), 160);
  EXPECT_EQ(sectors(112, 48), 2);
  EXPECT_EQ(sectors(48, 1008), 39);
}

TEST(Rules, AnAtomicIsHeldBackByAnotherLineInItsBankOfTags) {
  // As an H100 counts them. Lines 0 and 5 share a bank; lines 0 and 4 do not.
  const auto sectors = [](Address line) {
    return global_cost({AccessKind::atomic, 4, 0b111, {line * 128 + 4, 0, line * 128}}).sectors;
  };
  EXPECT_EQ(sectors(5), 3);
  EXPECT_EQ(sectors(4), 2);
}

TEST(Rules, AgreeWithTheDefinitions) {
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    const WarpAccess access = random_access(random);
    const Cost global = global_cost(access), shared = shared_cost(access);
    ASSERT_EQ(global.bytes, pieces(access, 1).size()) << i;
    ASSERT_EQ(global.lines, pieces(access, 128).size()) << i;
    if (access.kind != AccessKind::atomic) {
      ASSERT_EQ(global.sectors, pieces(access, 32).size()) << i;
    } else if (global.lines == 1) {
      ASSERT_EQ(global.sectors, least_atomic_sectors(access)) << i;
    } else {
      ASSERT_GE(global.sectors, least_atomic_sectors(access)) << i;
      ASSERT_LE(global.sectors, global.lanes) << i;
    }
    ASSERT_EQ(shared.bytes, global.bytes) << i;
    // A wide access is served in as many groups of lanes as it has words.
    ASSERT_GE(shared.wavefronts, fullest_bank(access)) << i;
    ASSERT_LE(shared.wavefronts, fullest_bank(access) * std::max(access.width / 4, 1U)) << i;
    ASSERT_GE(std::min(global.excess(), shared.excess()), 0) << i;
  }
}

TEST(Tally, RemembersNothingThatChangesACount) {
  std::mt19937 random(2);
  for (int i = 0; i < 200; ++i) {
    WarpAccess access = random_access(random);
    Shape shape;
    shape.assign(access.addresses.data(), access.active, access.width);
    Tally global(Space::global, access.kind, access.width), shared(Space::shared, access.kind, access.width);
    std::array<Streak, 2> streaks;
    uint64_t sectors = 0, passes = 0;
    for (int move = 0; move < 20; ++move) {
      const uint64_t step = random() % 70 * access.width;
      for (Address& address : access.addresses) address += step;
      ASSERT_TRUE(shape.matches(access.addresses.data(), access.active));
      const Address base = access.addresses[first_lane(access.active)];
      for (auto [tally, streak] : {std::pair(&global, &streaks[0]), std::pair(&shared, &streaks[1])}) {
        if (!streak->takes(shape, base)) {
          tally->end(*streak);
          tally->begin(*streak, shape, base, access.active);
        }
        ++streak->length;
      }
      sectors += global_cost(access).sectors;
      passes += shared_cost(access).wavefronts;
    }
    global.end(streaks[0]);
    shared.end(streaks[1]);
    ASSERT_EQ(global.site().sectors, sectors) << i;
    ASSERT_EQ(shared.site().wavefronts, passes) << i;
  }
}

TEST(Counts, AddUpAcrossThreadsAndKeepTheWorstRequest) {
  Stage<Counts> first(2), second(2);
  first.switch_to(0);
  first.touch(first.data, kLoad, 0);
  second.switch_to(1);
  second.touch(second.data, kLoad, 3, 8);
  second.touch(second.tile(), kStore, 0, 2);
  first.observer.merge(second.observer);
  const device::LaunchReport report = first.finish();
  const device::Counters counters = report.counters.value_or(device::Counters{});
  EXPECT_EQ(counters[device::Counter::global_load_sectors], 4 + 32);
  EXPECT_EQ(counters[device::Counter::shared_store_wavefronts], 2);
  EXPECT_EQ(report.sites.at(0).worst.block.x, 1);
  EXPECT_EQ(report.sites.at(0).worst.offsets[1], 44);
}

}  // namespace
}  // namespace warplab::analysis
