#include "grader/emulator/test_bench.hpp"

namespace warplab::emulator {
namespace {

using enum device::Hazard;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Hazards = TestBench;

TEST_F(Hazards, AnOverrunNamesItsLineThreadAndElement) {
  EXPECT_THAT(hazards("read_at", 1, 32, 224), IsEmpty());
  const device::LaunchReport report = run("read_at", 1, 32, 226);
  ASSERT_EQ(report.findings.size(), 1);
  const device::Finding& finding = report.findings[0];
  EXPECT_EQ(finding.where.line, line("read_at"));
  EXPECT_EQ(finding.count, 2);
  EXPECT_EQ(
      finding.message,
      "Thread 30 of block 0 reads `data[256]`, past the end of the array, which runs from `data[0]` to `data[255]`.");
  EXPECT_EQ(output(32)[29], 255);
  EXPECT_EQ(output(32)[30], -1);
}

TEST_F(Hazards, AWildIndexIsStillBlamedOnItsBuffer) {
  for (const int index : {INT32_MAX - 1, 1 << 20}) EXPECT_EQ(run("read_at", 1, 1, index).findings.at(0).buffer, "data");
}

TEST_F(Hazards, BoundsAreExactToTheByteAndAllowAHalo) {
  data = emulator->allocate({.name = "in", .size = 10, .lead = 3}).value_or(0) + 3;
  EXPECT_EQ(data % 256, 0);
  emulator->set(data - 3, std::byte{0}, 10);
  for (const int index : {-3, 6}) EXPECT_THAT(hazards("read_byte_at", 1, 1, index), IsEmpty());
  for (const int index : {-4, 7}) EXPECT_EQ(run("read_byte_at", 1, 1, index).findings.at(0).offset, index);
}

TEST_F(Hazards, FreshMemoryIsPoisonEvenWhereItIsReused) {
  reset(1 << 20);
  emulator->release(data);
  data = emulator->allocate({"again", 4 << 20}).value_or(0);
  emulator->set(data, std::byte{0}, 4);
  emulator->set(data + 8, std::byte{0}, 4);
  run("read_at", 1, 4);
  EXPECT_THAT(output(4), ElementsAre(0, -1, 0, -1));
}

TEST_F(Hazards, GlobalMemoryIsUnwrittenUntilTheHostOrAKernelWritesIt) {
  const device::Address fresh = data = emulator->allocate({"fresh", 1024}).value_or(0);
  emulator->set(fresh, std::byte{0}, 128);
  EXPECT_THAT(hazards("read_at", 1, 32), IsEmpty());
  EXPECT_THAT(hazards("read_at", 1, 32, 1), ElementsAre(uninitialised_global));
  const device::Address written = std::exchange(out, fresh + 128);
  EXPECT_THAT(hazards("read_at", 1, 32), IsEmpty());
  out = written;
  EXPECT_THAT(hazards("read_at", 1, 64), IsEmpty());
  EXPECT_EQ(run("read_at", 1, 64, 1).findings.at(0).offset, 256);

  out = fresh;
  launch.sampled_blocks = 1;
  run("neighbouring_bytes", 2, 1);
  launch.sampled_blocks = 0;
  out = written;
  EXPECT_THAT(hazards("read_at", 1, 256), IsEmpty()) << "the blocks that did not run might have written it";
}

TEST_F(Hazards, EverySpaceIsChecked) {
  for (const auto& [kernel, size] : {std::pair{"shared_at", 8}, {"local_at", 16}, {"constant_at", 4}}) {
    const uint32_t threads = size == 8 ? 8 : 1;
    EXPECT_THAT(hazards(kernel, 1, threads, size - 1), IsEmpty()) << kernel;
    EXPECT_THAT(hazards(kernel, 1, threads, size), ElementsAre(out_of_bounds)) << kernel;
    EXPECT_THAT(hazards(kernel, 1, threads, -1), ElementsAre(out_of_bounds)) << kernel;
  }
  EXPECT_EQ(run("shared_at", 1, 8, 8).findings.at(0).buffer, "first");
}

TEST_F(Hazards, MisalignedFreedAndNullPointers) {
  EXPECT_THAT(hazards("read_wide_at", 1, 1, 4), IsEmpty());
  EXPECT_THAT(hazards("read_wide_at", 1, 1, 2), ElementsAre(misaligned));
  EXPECT_THAT(hazards("use_heap", 1, 1, 0), IsEmpty());
  EXPECT_EQ(output(1)[0], 42);
  EXPECT_THAT(hazards("use_heap", 1, 1, 1), ElementsAre(use_after_free));
  emulator->release(data);
  EXPECT_THAT(hazards("read_at", 1, 32), ElementsAre(use_after_free));
  data = 0;
  EXPECT_THAT(run("read_at", 1, 32).findings.at(0).message, HasSubstr("null pointer"));
}

TEST_F(Hazards, AMissingBarrierGivesBothLinesOnce) {
  EXPECT_THAT(hazards("reverse", 1, 64, 1), IsEmpty());
  std::vector<device::Finding> findings = run("reverse", 1, 64, 0).findings;
  std::erase_if(findings, [](const device::Finding& finding) { return finding.kind != race; });
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].where.line, line("reverse_write"));
  EXPECT_EQ(findings[0].other.line, line("reverse_read"));
}

TEST_F(Hazards, ATileNeedsABarrierBeforeItIsReused) {
  EXPECT_THAT(hazards("reuse_tile", 1, 64, 1), IsEmpty());
  EXPECT_THAT(hazards("reuse_tile", 1, 64, 0), ElementsAre(race));
}

TEST_F(Hazards, LanesAreNotInStepWithoutSyncwarp) {
  EXPECT_THAT(hazards("warp_tail", 1, 32, 1), IsEmpty());
  EXPECT_THAT(hazards("warp_tail", 1, 32, 0), Contains(race));
  EXPECT_EQ(output(1)[0], 496) << "the race is found even though the result is right";
  EXPECT_THAT(hazards("half_warp_swap", 1, 32, 15), IsEmpty());
  EXPECT_THAT(hazards("half_warp_swap", 1, 32, 16), ElementsAre(race));
}

TEST_F(Hazards, GlobalRacesBetweenLanesWarpsAndBlocks) {
  EXPECT_THAT(hazards("shift_in_place", 2, 64, 0), IsEmpty());
  EXPECT_THAT(hazards("shift_in_place", 2, 64, 128), IsEmpty()) << "launches are ordered";
  EXPECT_THAT(run("shift_in_place", 1, 32, 1).findings.at(0).message, HasSubstr("__syncwarp()"));
  EXPECT_THAT(run("shift_in_place", 1, 64, 32).findings.at(0).message, HasSubstr("different warps"));
  EXPECT_THAT(run("shift_in_place", 2, 64, 64).findings.at(0).message, HasSubstr("Blocks run in any order"));
}

TEST_F(Hazards, TheCommonestSlipsGetTheirOwnCure) {
  EXPECT_THAT(run("add_to_total", 1, 64).findings.at(0).message, HasSubstr("atomicAdd"));
  // These use += too, but an atomic would cure nothing.
  EXPECT_THAT(run("add_neighbour", 1, 32, 1).findings.at(0).message, HasSubstr("__syncwarp()"));
  EXPECT_THAT(run("add_neighbour", 1, 64, 32).findings.at(0).message, HasSubstr("no __syncthreads()"));
  EXPECT_THAT(run("read_unsigned", 1, 1, 3).findings.at(0).message, HasSubstr("element -3 held in an unsigned"));
}

TEST_F(Hazards, WritesOfOneValueOnlyWarn) {
  EXPECT_THAT(hazards("all_write", 2, 64, 0), ElementsAre(same_value_writes));
  EXPECT_THAT(hazards("all_write", 1, 2, 1), ElementsAre(race));
  EXPECT_THAT(hazards("all_write", 2, 1, 1), ElementsAre(race));
}

TEST_F(Hazards, NeighbouringBytesDoNotRace) {
  EXPECT_THAT(hazards("neighbouring_bytes", 3, 35, 0), IsEmpty());
  EXPECT_THAT(hazards("neighbouring_bytes", 3, 35, 1), ElementsAre(race));
}

TEST_F(Hazards, AtomicsOrderOnlyWithAFence) {
  EXPECT_THAT(hazards("count_then_read", 2, 32), ElementsAre(race));
  for (const int fence : {0, 1, 2}) {
    reset();
    EXPECT_THAT(hazards("last_block_sums", 20, 32, fence), ElementsAre(fence == 1 ? missing_acquire : race)) << fence;
    EXPECT_EQ(output(1)[0], 190);
  }
}

TEST_F(Hazards, TheFirstGuessOfASwapLoopIsNoRace) {
  EXPECT_THAT(hazards("add_by_swapping", 2, 50), IsEmpty());
  EXPECT_EQ(output(1)[0], 4950);
}

TEST_F(Hazards, AVolatileWordIsAFlagOnlyIfItIsWaitedFor) {
  EXPECT_THAT(hazards("look_back", 3, 1), IsEmpty());
  EXPECT_THAT(output(3), ElementsAre(2, 4, 8));
  EXPECT_THAT(hazards("add_to_volatile", 2, 1), ElementsAre(race));
}

TEST_F(Hazards, UndefinedSharedMemoryAndEarlyExitsWarn) {
  EXPECT_THAT(hazards("read_unwritten", 1, 32, 0), IsEmpty());
  EXPECT_THAT(hazards("read_unwritten", 1, 32, 1), ElementsAre(uninitialised_shared));
  EXPECT_EQ(output(32)[31], -1);
  EXPECT_THAT(hazards("leave_early", 1, 64, 64), IsEmpty());
  EXPECT_THAT(hazards("leave_early", 1, 64, 20), ElementsAre(left_before_barrier));
  EXPECT_EQ(output(1)[0], 19);
}

}  // namespace
}  // namespace warplab::emulator
