#include "grader/analysis/fill/fill.hpp"

#include "grader/analysis/test_stage.hpp"

namespace warplab::analysis {
namespace {

device::Fill fill_of(const std::vector<uint32_t>& durations, uint64_t slots) {
  Timetable timetable(slots);
  for (size_t turn = 0; turn < durations.size(); ++turn) timetable.add(turn, durations[turn]);
  return timetable.finish();
}

TEST(Fill, OneBlockTooManyDoublesTheTime) {
  EXPECT_EQ(fill_of(std::vector<uint32_t>(8, 10), 8).duration, 10);
  const device::Fill fill = fill_of(std::vector<uint32_t>(9, 10), 8);
  EXPECT_EQ(fill.duration, 20);
  EXPECT_EQ(fill.timeline.front(), 8);
  EXPECT_EQ(fill.timeline.back(), 1);
}

TEST(Fill, ShortBlocksPassALongOneAndIdleOnesTakeNoTime) {
  const device::Fill fill = fill_of({9, 3, 0, 3, 3, 1}, 2);
  EXPECT_EQ(fill.duration, 10);
  EXPECT_EQ(fill.idle_blocks, 1);
}

TEST(Fill, BlocksStartInTurnWhicheverThreadRanThem) {
  Timetable first(2), second(2);
  second.add(2, 8);
  second.add(1, 4);
  first.add(0, 4);
  first.merge(second);
  EXPECT_EQ(first.finish().duration, 12) << "the long block comes last";
}

TEST(Fill, ABlockLastsAsLongAsItsBusiestWarpLoads) {
  Stage<Fill> stage(2, 2);
  for (const uint32_t warp : {0, 1, 1, 1}) {
    stage.switch_to(0, warp);
    stage.touch(stage.data, kLoad, 0);
  }
  stage.switch_to(1);
  stage.touch(stage.data, kStore, 0);
  stage.touch(stage.tile(), kLoad, 0);
  const device::Fill fill = stage.finish().fill;
  EXPECT_EQ(fill.duration, 3);
  EXPECT_EQ(fill.requests, 4);
  EXPECT_EQ(fill.idle_blocks, 1);
}

}  // namespace
}  // namespace warplab::analysis
