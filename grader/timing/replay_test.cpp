#include "grader/timing/replay.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "grader/timing/evidence.hpp"

namespace warplab::timing {
namespace {

using sass::Pipe;

/// A card of round figures, and a kernel of one stretch that every warp runs many times.
class Replay : public testing::Test {
 protected:
  static constexpr int kRounds = 1000, kLine = 7;

  Replay() {
    card_.clock_gigahertz = card_.fp32_interval = card_.wavefront_interval = card_.branch_latency = 1;
    card_.special_interval = 8;
    card_.shared_latency = card_.l1_latency = 30;
    card_.l2_latency_ns = 200;
    card_.dram_read_ns.fill(500);
    card_.dram_copy_ns.fill(500);
  }

  void add(sass::Issue issue) { stretch_.steps.push_back({.instruction = {.line = kLine, .issue = issue}}); }

  /// With `request` made in every round, to a line that is `stride` past the last.
  double cycles_a_round(size_t warps, Request request = {}, uint64_t stride = 0) {
    WarpTrace warp{.visits = std::vector<uint32_t>(kRounds)};
    request.ptx_line = kLine;
    for (request.first_line = 0; request.first_line < kRounds; ++request.first_line) {
      warp.requests.push_back(request);
      warp.lines.push_back({request.first_line * stride, 15, 15});
    }
    const Steps steps({&stretch_, 1});
    const BlockTrace block{0, std::vector(warps, warp)};
    const BlockScript script{&block, std::vector(warps, script_of(warp, steps, kRounds * stretch_.steps.size()))};
    const Entrant entrant{&script};
    return replay({&entrant, 1}, 1, steps, card_, surroundings_).end.cycles / kRounds;
  }

  void add_load_and_use() {
    add({.pipe = Pipe::memory, .on_result = 2});
    add({.pipe = Pipe::fp32, .awaits = 1 << 2});
  }

  device::CardSpeeds card_;
  Surroundings surroundings_{.buffers = {{}}, .l1_bytes = 64 << 10};
  ptx::Stretch stretch_;
};

TEST_F(Replay, ADependentChainNeedsFourWarpsOnEachScheduler) {
  add({.pipe = Pipe::fp32, .stall = 4});
  EXPECT_NEAR(cycles_a_round(1), 4, 0.02);
  EXPECT_NEAR(cycles_a_round(16), 4, 0.02);
  EXPECT_NEAR(cycles_a_round(32), 8, 0.02);
}

TEST_F(Replay, ASlowPipeSetsThePace) {
  add({.pipe = Pipe::special});
  add({.pipe = Pipe::fp32});
  EXPECT_NEAR(cycles_a_round(8), 16, 0.05);
}

TEST_F(Replay, BankConflictsQueueInL1) {
  add_load_and_use();
  EXPECT_NEAR(cycles_a_round(1, {.space = device::Space::shared}), 31, 0.1);
  EXPECT_NEAR(cycles_a_round(32, {.passes = 8, .space = device::Space::shared}), 32 * 8, 1);
}

TEST_F(Replay, ALoadWaitsForTheLevelThatHasItsLine) {
  add_load_and_use();
  EXPECT_NEAR(cycles_a_round(1, {.lines = 1}, 0), 31, 0.5);
  EXPECT_NEAR(cycles_a_round(1, {.lines = 1}, 1), 202, 1);
  surroundings_.buffers[0] = {.late_share = 1, .read_cost = 0.01};
  EXPECT_NEAR(cycles_a_round(1, {.lines = 1}, 1), 502, 1);
}

TEST_F(Replay, ABarrierWaitsForTheLastWarp) {
  card_.barrier_latency = 20;
  card_.barrier_interval = 2;
  add({.pipe = Pipe::barrier});
  EXPECT_NEAR(cycles_a_round(1), 20, 0.1);
  EXPECT_NEAR(cycles_a_round(8), 20 + 7 * 2, 0.1);
}

TEST(Spread, TracesOneBusyMultiprocessorThroughTheWholeLaunch) {
  const device::Launch launch{.grid = {100'003}, .block = {256}, .multiprocessors = 10, .blocks_per_multiprocessor = 8};
  const std::vector<uint64_t> turns = Spread(launch, 100'003).turns_to_trace();
  EXPECT_EQ(turns.size() % 8, 1) << "the ragged last wave";
  for (const uint64_t turn : turns) EXPECT_EQ(turn % 10, 1);
  EXPECT_TRUE(std::is_sorted(turns.begin(), turns.end()));
  EXPECT_EQ(turns.back(), 100'001);
}

}  // namespace
}  // namespace warplab::timing
