#include "grader/emulator/test_bench.hpp"

namespace warplab::emulator {
namespace {

using device::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Execution = TestBench;

TEST_F(Execution, LanesTakeTurnsAtALock) {
  EXPECT_THAT(hazards("locked_add", 3, 70), IsEmpty());
  EXPECT_EQ(output(1)[0], 210);
}

TEST_F(Execution, ABlockMayWaitForALaterOneThatFits) {
  EXPECT_THAT(hazards("wait_for_next_block", 50, 1), IsEmpty());
  EXPECT_EQ(output(1)[0], 49);
}

TEST_F(Execution, WaitingForABlockThatCannotStartIsADeadlock) {
  launch.multiprocessors = 2;
  const device::LaunchReport report = run("wait_for_next_block", 3, 1);
  EXPECT_EQ(report.outcome, Outcome::deadlock);
  EXPECT_EQ(report.where.line, line("spin"));
}

TEST_F(Execution, ALongLoopThatOnlyReadsIsNoDeadlock) {
  EXPECT_THAT(hazards("read_again_and_again", 1, 1, 10'000), IsEmpty());
  EXPECT_EQ(output(1)[0], 10'000);
}

TEST_F(Execution, AShuffleJoinsLanesFromTwoBranches) {
  EXPECT_THAT(hazards("shuffle_from_two_branches", 1, 32), IsEmpty());
  EXPECT_THAT(output(4), ElementsAre(101, 0, 103, 4));
}

TEST_F(Execution, AShuffleThatHalfTheMaskSkipsIsADeadlock) {
  const device::LaunchReport report = run("cross_purposes", 1, 32);
  EXPECT_EQ(report.outcome, Outcome::deadlock);
  EXPECT_EQ(report.where.line, line("cross_purposes"));
}

TEST_F(Execution, BarriersForSomeWarpsAndBarriersThatCount) {
  EXPECT_THAT(hazards("producer_and_consumer", 1, 64), IsEmpty());
  EXPECT_THAT(output(2), ElementsAre(32, 33));
  run("count_at_barrier", 1, 100, 41);
  EXPECT_THAT(output(100), testing::Each(41));
}

TEST_F(Execution, AnAsynchronousCopyArrivesOnlyWhenWaitedFor) {
  run("copy_and_wait", 1, 32, 0);
  EXPECT_THAT(output(2), ElementsAre(-1, -1));
  EXPECT_THAT(hazards("copy_and_wait", 1, 32, 1), IsEmpty());
  EXPECT_THAT(output(2), ElementsAre(0, 1));
}

TEST_F(Execution, ABulkCopyIsOrderedByItsBarrier) {
  EXPECT_THAT(hazards("copy_in_bulk", 1, 64, 1), IsEmpty());
  EXPECT_THAT(output(2), ElementsAre(199, 198));
  EXPECT_EQ(run("copy_in_bulk", 1, 64, 1).bulk_copies[device::Counter::global_load_sectors], 25);
  EXPECT_THAT(hazards("copy_in_bulk", 1, 64, 0), testing::Contains(device::Hazard::race));
}

TEST_F(Execution, LanesCallDifferentFunctionsToDifferentDepths) {
  EXPECT_THAT(hazards("call_through_pointers", 1, 11), IsEmpty());
  EXPECT_THAT(output(11), ElementsAre(0, -1, 1, -3, 3, -5, 8, -7, 21, -9, 55));
  EXPECT_EQ(run("recurse", 1, 1, 100).outcome, Outcome::completed);
  EXPECT_THAT(run("recurse", 1, 1, -1).message, HasSubstr("stack overflowed"));
}

TEST_F(Execution, WhatAllocaGivesOutlivesCallsAndHasBounds) {
  EXPECT_THAT(hazards("use_alloca", 1, 3, 5), IsEmpty());
  EXPECT_THAT(output(3), ElementsAre(5, 8, 13));
  EXPECT_THAT(hazards("use_alloca", 1, 4, 5), ElementsAre(device::Hazard::out_of_bounds));
  EXPECT_THAT(run("use_alloca", 1, 1, -1'000'000).message, HasSubstr("stack overflowed"));
}

TEST_F(Execution, OneGenericLoadReachesThreeSpaces) {
  const device::LaunchReport report = run("either_space", 1, 32);
  EXPECT_THAT(output(4), ElementsAre(100, 5, -2, 100));
  EXPECT_EQ(report.counters.value_or(device::Counters{})[device::Counter::global_load_sectors], 1);
}

TEST_F(Execution, PrintsUpToALimit) {
  EXPECT_EQ(run("print", 1, 1, -7).output, "-7| 2.50|ab |10000000000|z|  1|100%\n");
  launch.output_limit = 100;
  const device::LaunchReport report = run("print", 1000, 32);
  EXPECT_EQ(report.outcome, Outcome::output_limit);
  EXPECT_EQ(report.output.size(), 100);
}

TEST_F(Execution, AFailedAssertionNamesItsThread) {
  const device::LaunchReport report = run("insist", 1, 32, 5);
  EXPECT_EQ(report.message, "The assertion `threadIdx.x < n` failed in thread 5 of block 0.");
  EXPECT_EQ(report.where.line, line("insist"));
}

TEST_F(Execution, AnEndlessKernelMeetsTheWorkLimit) {
  launch.work_limit = 100'000;
  EXPECT_EQ(run("endless", 1, 32).outcome, Outcome::work_limit);
  EXPECT_EQ(run("count_at_barrier", INT32_MAX, 1).outcome, Outcome::work_limit);
}

TEST_F(Execution, AnInstructionThatWeLackIsRefusedOnlyIfItRuns) {
  EXPECT_EQ(run("use_tensor_cores", 1, 32, 0).outcome, Outcome::completed);
  const device::LaunchReport report = run("use_tensor_cores", 1, 32, 1);
  EXPECT_EQ(report.outcome, Outcome::unsupported);
  EXPECT_THAT(report.message, HasSubstr("(a rare form for the tensor cores) is not supported"));
  EXPECT_EQ(report.where.line, line("tensor"));
}

TEST_F(Execution, AnUnknownModifierIsRefusedRatherThanIgnored) {
  emulator->load({.ptx = ".entry k() { .reg .b32 %r; add.novel.s32 %r, 1, 2; }"});
  EXPECT_EQ(run("k", 1, 1).outcome, Outcome::unsupported);
}

TEST_F(Execution, SamplingRunsBlocksSpreadOverTheGrid) {
  launch.sampled_blocks = 2;
  EXPECT_EQ(run("neighbouring_bytes", 8, 4).blocks_run, 2);
  EXPECT_THAT(output(6), ElementsAre(0x03020100, 0, 0, 0, 0x13121110, 0));
}

TEST_F(Execution, ManyCoresGiveTheSameReportAndMemoryEvenWithARace) {
  constexpr uint32_t kBlocks = 400, kThreads = 150, kWords = 2 * kBlocks * kThreads;
  for (const int overlap : {0, 30'000}) {
    const auto observe = [&](uint32_t cores) {
      reset(kWords, cores);
      const device::LaunchReport report = run("churn", kBlocks, kThreads, overlap);
      EXPECT_EQ(report.findings.size(), overlap != 0);
      return std::tuple(report.counters, report.work, report.fill.duration, report.footprints.at(1).read_sectors,
                        report.sites.at(0).worst.offsets, report.findings.empty() ? "" : report.findings[0].message,
                        output(kWords));
    };
    EXPECT_TRUE(observe(1) == observe(3)) << overlap;
  }
}

}  // namespace
}  // namespace warplab::emulator
