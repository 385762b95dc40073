#include <set>

#include "grader/emulator/test_bench.hpp"

namespace warplab::emulator {
namespace {

class Shortcuts : public TestBench {
 protected:
  Shortcuts() : TestBench("shortcut_kernels") {}
};

TEST_F(Shortcuts, WhatABlockOrALaunchAgreesOnIsWorkedOutAgainForTheNext) {
  for (const auto& [blocks, threads, number] : {std::array{3, 70, 7}, {2, 96, 7}, {2, 96, 8}}) {
    run("indices", blocks, threads, number);
    const std::vector<int> values = output(256);
    for (int i = 0; i < blocks * threads; ++i) {
      ASSERT_EQ(values[i], number * blocks + i / threads * 1000 + i % threads * 3) << i;
    }
  }
}

TEST_F(Shortcuts, WhatNoThreadComesToCostsNothingAndHarmsNothing) {
  const device::LaunchReport skipped = run("divides_if_it_may", 1, 32, 0);
  EXPECT_EQ(skipped.outcome, device::Outcome::completed);
  EXPECT_THAT(output(32), testing::Each(0));
  EXPECT_GT(run("divides_if_it_may", 1, 32, 7).thread_instructions, skipped.thread_instructions);
  EXPECT_THAT(output(32), testing::Each(142 + 6));
}

TEST_F(Shortcuts, EveryLoadFromASettledTileIsCounted) {
  const device::LaunchReport report = run("rereads_a_tile", 1, 64, -1);
  EXPECT_THAT(report.findings, testing::IsEmpty());
  EXPECT_EQ(report.counters.value_or(device::Counters{})[device::Counter::shared_load_requests], 2 * 40);
}

TEST_F(Shortcuts, AStoreRacesWithEachEarlierLoadFromTheTile) {
  for (const int round : {0, 5, 39}) {
    EXPECT_THAT(hazards("rereads_a_tile", 1, 64, round), testing::Contains(device::Hazard::race)) << round;
  }
}

TEST_F(Shortcuts, TheLastOfManyLikeRequestsIsStillChecked) {
  EXPECT_THAT(hazards("walks_off_a_tile", 1, 32, 8), testing::IsEmpty());
  EXPECT_THAT(hazards("walks_off_a_tile", 1, 32, 9), testing::Contains(device::Hazard::out_of_bounds));
  for (const uint32_t threads : {1, 32}) {
    const int rows = 256 / static_cast<int>(threads);
    EXPECT_THAT(hazards("walks_off_a_buffer", 1, threads, rows), testing::IsEmpty());
    EXPECT_THAT(hazards("walks_off_a_buffer", 1, threads, rows + 1), testing::Contains(device::Hazard::out_of_bounds));
  }
}

TEST_F(Shortcuts, ALoopThroughGlobalMemoryCountsAsItsRequestsDoOneByOne) {
  reset(4096);
  for (const int threads : {1, 32, 33, 44}) {
    for (const int step : {0, 1, 3, 8, 9, 32, 45, -1, -12}) {
      SCOPED_TRACE(testing::Message() << threads << " threads, step " << step);
      const device::LaunchReport report = run("strides", 1, threads, step);
      const std::vector<int> values = output(4096);
      std::set<std::array<int, 3>> requested;  // The turn of the loop, the warp and the sector.
      std::set<int> read;
      for (int thread = 0; thread < threads; ++thread) {
        for (int turn = 0, sum = 0; turn < 42; ++turn) {
          const int index = 1001 + turn / 21 + thread + turn % 21 * step;
          ASSERT_EQ(values[turn * threads + thread], sum += index);
          requested.insert({turn, thread / 32, index / 8});
          read.insert(index / 8);
        }
      }
      const device::Counters counters = report.counters.value_or(device::Counters{});
      const int requests = 42 * ((threads + 31) / 32);
      EXPECT_EQ(counters[device::Counter::global_load_sectors], requested.size());
      EXPECT_EQ(counters[device::Counter::global_load_requests], requests);
      EXPECT_EQ(counters[device::Counter::global_store_requests], requests);
      EXPECT_EQ(report.fill.requests, requests);
      ASSERT_EQ(report.footprints.size(), 2);
      EXPECT_EQ(report.footprints[0].read_sectors, read.size());
      EXPECT_EQ(report.footprints[1].written_sectors, (42 * threads + 7) / 8);
    }
  }
}

TEST_F(Shortcuts, ATileThatOneBlockFilledIsNotFilledForTheNext) {
  EXPECT_THAT(hazards("skips_a_row", 2, 32, -1), testing::IsEmpty());
  EXPECT_THAT(hazards("skips_a_row", 2, 32, 6), testing::Contains(device::Hazard::uninitialised_shared));
}

}  // namespace
}  // namespace warplab::emulator
