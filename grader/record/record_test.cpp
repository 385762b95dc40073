#include <gtest/gtest.h>

#include "grader/record/launch_log.hpp"
#include "grader/record/run.hpp"
#include "grader/record/totals.hpp"

namespace warplab::record {
namespace {

using device::Bound;
using device::Counter;

Launches logged(const std::vector<LaunchRecord>& records) {
  LaunchLog log;
  for (const LaunchRecord& record : records) log.add(record);
  return log.take();
}

TEST(LaunchLog, KeepsApartLaunchesThatDifferInAnyFigure) {
  const LaunchRecord plain{.report = {.sites = {{.requests = 1}}}};
  LaunchRecord longer = plain, slower = plain, by_line = plain, elsewhere = plain;
  longer.report.thread_instructions = 32;
  slower.report.estimate = {.time_us = 9};
  by_line.report.lines = {{.where = {"a.cu", 3}}};
  elsewhere.report.sites[0].worst.offsets[0] = 4096;
  EXPECT_EQ(fold(logged({plain, longer, slower, by_line})).size(), 4U);
  EXPECT_EQ(fold(logged({plain, elsewhere})).size(), 1U);
}

TEST(Run, CountsARaceOnceWhicheverSideCameFirst) {
  const LaunchRecord one{.report = {.findings = {{.where = {"a.cu", 4}, .other = {"a.cu", 7}, .count = 5}}}};
  const LaunchRecord other{.report = {.findings = {{.where = {"a.cu", 7}, .other = {"a.cu", 4}}}}};
  const std::vector<Hazard> hazards = hazards_of(logged({one, one, other}));
  ASSERT_EQ(hazards.size(), 1U);
  EXPECT_EQ(hazards[0].finding.count, 11U);
}

TEST(Totals, ScaleASampleApartFromItsCounts) {
  LaunchRecord sample{.grid = {100}, .report = {.counters = device::Counters{}, .blocks_run = 4}, .sampled = true};
  (*sample.report.counters)[Counter::global_load_sectors] = 8;
  const Totals totals = totals_of(fold(logged({sample, sample})));
  EXPECT_EQ(totals.counters[Counter::global_load_sectors], 16U);
  EXPECT_EQ(totals.scaled[Counter::global_load_sectors], 400U);
  EXPECT_FALSE(totals.estimate);
}

TEST(Totals, TakeTheBoundThatTakesTheMostTime) {
  const LaunchRecord large{
      .report = {.estimate = device::Estimate{.time_us = 10, .bound = Bound::dram, .shares = {0.8}}}};
  const LaunchRecord tiny{.report = {.estimate = device::Estimate{.time_us = 2, .bound = Bound::launch}}};
  const device::Estimate few = totals_of(fold(logged({large, tiny, tiny, tiny}))).estimate.value_or(device::Estimate{});
  EXPECT_EQ(few.time_us, 16);
  EXPECT_EQ(few.bound, Bound::dram);
  EXPECT_EQ(few.share(Bound::dram), 0.5);
  std::vector<LaunchRecord> many(6, tiny);
  many.push_back(large);
  EXPECT_EQ(totals_of(fold(logged(many))).estimate.value_or(few).bound, Bound::launch);
}

}  // namespace
}  // namespace warplab::record
