#include "grader/timing/line_sample.hpp"

#include <gtest/gtest.h>

namespace warplab::timing {
namespace {

constexpr uint32_t kWhole = UINT32_MAX;
constexpr double kCacheBytes = 1 << 20;
constexpr uint64_t kCacheLines = (1 << 20) / 128;

/// Uses lines `first` to `first + count - 1` in one moment.
void sweep(LineSample& sample, LineSample::Use use, uint64_t first, uint64_t count) {
  for (use.line = first; use.line < first + count; ++use.line) {
    if (sample.follows(use.line)) sample.add(use);
  }
}

LineSample::Use reading(uint64_t moment, std::array<uint32_t, 4> bytes = {kWhole, kWhole, kWhole, kWhole}) {
  return {.moment = moment, .block = moment, .reads = true, .bytes = bytes};
}

TEST(LineSample, WhatFitsIsReadOnce) {
  LineSample sample;
  for (uint64_t pass = 0; pass < 4; ++pass) sweep(sample, reading(pass), 0, kCacheLines / 2);
  EXPECT_EQ(sample.simulate(kCacheBytes)[0].read_bytes, kCacheBytes / 2);
}

TEST(LineSample, WhatIsFarTooLargeIsReadEveryTime) {
  LineSample sample;
  for (uint64_t pass = 0; pass < 4; ++pass) sweep(sample, reading(pass), 0, 8 * kCacheLines);
  EXPECT_NEAR(sample.simulate(kCacheBytes)[0].read_bytes / (32 * kCacheBytes), 1, 0.02);
}

TEST(LineSample, TheHalfSpeedSweepMissesSevenTimesInTen) {
  const auto lines = static_cast<uint64_t>(kCacheLines * LineSample::kHalfSpeedSweep / 4);
  const auto bytes_after = [&](uint64_t passes) {
    LineSample sample;
    for (uint64_t pass = 0; pass < passes; ++pass) sweep(sample, reading(pass), 0, lines);
    return sample.simulate(kCacheBytes / 4)[0].read_bytes;
  };
  EXPECT_NEAR((bytes_after(12) - bytes_after(6)) / (6.0 * 128 * lines), 0.7, 0.05);
}

TEST(LineSample, OneWordCostsSixtyFourBytes) {
  LineSample sample;
  sweep(sample, reading(0, {0, 0, 0, 0xf}), 0, 100);
  EXPECT_EQ(sample.simulate(kCacheBytes)[0].read_bytes, 6400);
}

TEST(LineSample, ASectorIsReadFirstOnlyIfItIsNeverWrittenWhole) {
  LineSample sample;
  sweep(sample, {.writes = true, .bytes = {0xffff, 0xffff, kWhole, 0}}, 0, 100);
  sweep(sample, {.moment = 1, .writes = true, .bytes = {0xffff0000, 0, 0, 0}}, 0, 100);
  const DramTraffic traffic = sample.simulate(kCacheBytes)[0];
  EXPECT_EQ(traffic.read_bytes, 3200);
  EXPECT_EQ(traffic.write_bytes, 0);
}

TEST(LineSample, HowBlocksAreSharedOutChangesNothing) {
  LineSample whole, first, second;
  constexpr uint64_t kLines = 30 * kCacheLines;
  sweep(whole, reading(0), 0, kLines);
  sweep(whole, reading(1), kLines - kCacheLines, kCacheLines);
  sweep(first, reading(1), kLines - kCacheLines, kCacheLines);
  sweep(second, reading(0), 0, kLines);
  first.merge(second);
  EXPECT_EQ(first.simulate(kCacheBytes)[0].read_bytes, whole.simulate(kCacheBytes)[0].read_bytes);
}

}  // namespace
}  // namespace warplab::timing
