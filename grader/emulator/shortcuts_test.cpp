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

TEST_F(Shortcuts, ATileThatOneBlockFilledIsNotFilledForTheNext) {
  EXPECT_THAT(hazards("skips_a_row", 2, 32, -1), testing::IsEmpty());
  EXPECT_THAT(hazards("skips_a_row", 2, 32, 6), testing::Contains(device::Hazard::uninitialised_shared));
}

}  // namespace
}  // namespace warplab::emulator
