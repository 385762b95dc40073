#include "grader/emulator/test_bench.hpp"

namespace warplab::emulator {
namespace {

using enum device::Hazard;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using MemoryModel = SyncBench;

TEST_F(MemoryModel, AHandOverNeedsFencesThatReach) {
  struct Row {
    int fences;
    std::vector<device::Hazard> between_warps, between_blocks;
  };
  const std::vector<Row> rows{{22, {}, {}},
                              {11, {}, {race}},
                              {12, {}, {race}},
                              {21, {}, {race}},
                              {20, {missing_acquire}, {missing_acquire}},
                              {10, {missing_acquire}, {race}},
                              {2, {race}, {race}}};
  for (const Row& row : rows) {
    reset();
    EXPECT_EQ(hazards("hand_over", 1, 64, row.fences), row.between_warps) << row.fences;
    reset();
    EXPECT_EQ(hazards("hand_over", 2, 32, row.fences), row.between_blocks) << row.fences;
  }
}

TEST_F(MemoryModel, ALockCoversOnlyWhatIsInsideIt) {
  EXPECT_THAT(hazards("write_after_unlock", 2, 1), ElementsAre(race));
  reset();
  EXPECT_THAT(hazards("unlock_by_volatile_store", 3, 40), IsEmpty());
}

TEST_F(MemoryModel, OnlyALockWithoutFencesIsToldToGetThem) {
  EXPECT_THAT(run("lock_without_fences", 2, 1).findings.at(0).message, HasSubstr("If a lock is meant"));
  for (const char* kernel : {"write_after_unlock", "volatile_update"}) {
    reset();
    EXPECT_THAT(run(kernel, 2, 1).findings.at(0).message, testing::Not(HasSubstr("If a lock is meant")));
  }
}

TEST_F(MemoryModel, AnAtomicWithBlockScopeRacesWithOtherBlocks) {
  EXPECT_THAT(hazards("scoped_add", 2, 64, 0), IsEmpty());
  EXPECT_THAT(hazards("scoped_add", 1, 64, 1), IsEmpty());
  for (const int narrow_blocks : {1, 2})
    EXPECT_THAT(run("scoped_add", 2, 64, narrow_blocks).findings.at(0).message, HasSubstr("block scope"));
}

TEST_F(MemoryModel, AVolatileLoadThatOnlyBoundsALoopWaitsForNothing) {
  EXPECT_THAT(hazards("share_a_bound", 1, 32), ElementsAre(race));
}

TEST_F(MemoryModel, NeitherAFenceNorASpinElsewhereExcusesAVolatileRace) {
  EXPECT_THAT(hazards("volatile_beside_atomic", 2, 1), ElementsAre(race));
  EXPECT_THAT(hazards("volatile_update", 2, 32), ElementsAre(race));
  reset();
  EXPECT_THAT(hazards("poll_for_block", 2, 64), IsEmpty());
}

TEST_F(MemoryModel, OnlyTheLastTicketHasSeenAllTheOthers) {
  EXPECT_THAT(hazards("reset_ticket", 3, 40, 119), IsEmpty());
  EXPECT_THAT(hazards("reset_ticket", 3, 40, 79), ElementsAre(race));
}

TEST_F(MemoryModel, AReleaseIsCumulative) {
  EXPECT_THAT(hazards("relay", 2, 64, 2), IsEmpty());
  reset();
  EXPECT_THAT(hazards("relay", 2, 64, 1), ElementsAre(race));
  for (const int barrier : {0, 1, 2}) {
    reset();
    EXPECT_EQ(hazards("barrier_then_release", 3, 96, barrier).empty(), barrier != 0) << barrier;
  }
  for (const int synchronise : {0, 1}) {
    reset();
    EXPECT_EQ(hazards("one_lane_releases", 2, 32, synchronise).empty(), synchronise == 1);
  }
}

TEST_F(MemoryModel, ARaceBetweenBlocksIsCalledThatEvenIfLanesRaceFirst) {
  EXPECT_THAT(run("fence_as_barrier", 1, 32).findings.at(0).message, HasSubstr("__syncwarp()"));
  const std::vector<device::Finding> findings = run("fence_as_barrier", 2, 32).findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_THAT(findings[0].message, HasSubstr("race between blocks"));
}

TEST_F(MemoryModel, LanesThatFailEitherTestRunTheElseBranchTogether) {
  const device::Counters counters = run("fails_either_test", 1, 32, 16).counters.value_or(device::Counters{});
  EXPECT_EQ(counters[device::Counter::global_load_requests], 3);
  EXPECT_EQ(counters[device::Counter::global_store_requests], 2);
}

TEST_F(MemoryModel, AWarpMustNotSplitBetweenTwoBarriers) {
  EXPECT_THAT(hazards("two_barriers", 1, 64, 32), IsEmpty());
  EXPECT_THAT(hazards("two_barriers", 1, 64, 5), ElementsAre(inactive_lane));
}

TEST_F(MemoryModel, ACopyWithASourceSizeIsOneRequestAndReadsNoFurther) {
  reset(126);
  out = emulator->allocate({"out", 512}).value_or(0);
  const device::LaunchReport report = run("copy_part", 1, 32, 8);
  EXPECT_THAT(report.findings, IsEmpty());
  EXPECT_EQ(report.counters.value_or(device::Counters{})[device::Counter::global_load_requests], 1);
  EXPECT_EQ(report.counters.value_or(device::Counters{})[device::Counter::global_load_sectors], 16);
  const std::vector<int> copied = output(128);
  EXPECT_THAT(std::vector(copied.end() - 5, copied.end()), ElementsAre(123, 124, 125, 0, 0));
  EXPECT_THAT(hazards("copy_part", 1, 32, 9), ElementsAre(out_of_bounds));
}

TEST_F(MemoryModel, ABulkStoreCountsItsSectors) {
  const device::LaunchReport report = run("store_in_bulk", 1, 128, 4);
  EXPECT_THAT(report.findings, IsEmpty());
  EXPECT_THAT(output(6), ElementsAre(0, 0, 0, 0, 1, 2));
  EXPECT_EQ(report.bulk_copies[device::Counter::global_store_sectors], 20) << "five for each 128 bytes";
  EXPECT_EQ(report.counters.value_or(device::Counters{})[device::Counter::global_store_requests], 1);
  EXPECT_THAT(hazards("store_in_bulk", 1, 128, 132), ElementsAre(out_of_bounds));
}

}  // namespace
}  // namespace warplab::emulator
