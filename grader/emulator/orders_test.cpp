#include "grader/emulator/test_bench.hpp"

namespace warplab::emulator {
namespace {

using device::Order;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Orders = SyncBench;

TEST_F(Orders, BlocksChangePlacesOnlyWithinAWave) {
  launch.multiprocessors = 2;
  launch.order = {Order::Sequence::reversed};
  run("draw_tickets", 3, 64);
  EXPECT_THAT(output(7), ElementsAre(6, 3, 2, 1, 0, 5, 4));
}

TEST_F(Orders, AShuffleDependsOnItsSeedAlone) {
  const auto tickets = [&](uint32_t seed) {
    reset();
    launch.order = {Order::Sequence::shuffled, true, seed};
    run("draw_tickets", 8, 128);
    return output(33);
  };
  EXPECT_EQ(tickets(1), tickets(1));
  EXPECT_NE(tickets(1), tickets(2));
}

TEST_F(Orders, AreNeededUnlessTheAtomicsCommute) {
  const device::LaunchReport counted = run("count_threads", 2, 64);
  EXPECT_TRUE(counted.synchronises);
  EXPECT_FALSE(counted.needs_other_orders);
  for (const char* kernel :
       {"draw_tickets", "add_floats", "add_and_cap", "add_in_two_widths", "count_round", "count_and_fence"}) {
    EXPECT_TRUE(run(kernel, 2, 64).needs_other_orders) << kernel;
  }
}

TEST_F(Orders, TakingTurnsLosesAnUpdateAndNamesItsLines) {
  EXPECT_TRUE(run("lose_update", 5, 1).needs_other_orders);
  EXPECT_THAT(output(2), ElementsAre(5, 5));
  reset();
  launch.order = {.take_turns = true};
  const device::LaunchReport report = run("lose_update", 5, 1);
  EXPECT_THAT(output(2), ElementsAre(1, 5));
  ASSERT_EQ(report.contended.size(), 2) << "the additions commute";
  EXPECT_EQ(report.contended[0].line, line("lose_read"));
  EXPECT_EQ(report.contended[1].line, line("lose_write"));
}

TEST_F(Orders, ChainsLocksAndGridBarriersFinishInEveryOrder) {
  launch.multiprocessors = 20;
  for (const Order& order : device::other_orders(7)) {
    SCOPED_TRACE(order.description());
    launch.order = order;
    reset();
    EXPECT_THAT(hazards("chain", 70, 1), IsEmpty());
    reset();
    EXPECT_THAT(hazards("unlock_by_volatile_store", 3, 40), IsEmpty());
    reset();
    EXPECT_THAT(hazards("poll_for_block", 2, 64), IsEmpty());
    reset();
    EXPECT_THAT(hazards("grid_barrier", 20, 64, 3), IsEmpty());
    EXPECT_THAT(output(2), ElementsAre(120, 3));
    reset();
    EXPECT_EQ(run("wait_for_ever", 3, 64).outcome, device::Outcome::deadlock);
  }
}

TEST_F(Orders, ARehearsalFindsWhatTheUsualOrderHidesAndLeavesNoTrace) {
  EXPECT_THAT(hazards("first_holder_fences", 2, 32, 0), IsEmpty());
  launch.rehearse = true;
  EXPECT_THAT(hazards("first_holder_fences", 2, 32, 2), IsEmpty());
  const std::vector<device::Finding> findings = run("first_holder_fences", 2, 32, 0).findings;
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].kind, device::Hazard::missing_acquire);
  EXPECT_THAT(findings[0].message, HasSubstr("reverse order"));
  run("draw_tickets", 2, 32);
  EXPECT_THAT(output(4), ElementsAre(2, 0, 1, 0));
}

}  // namespace
}  // namespace warplab::emulator
