#include "grader/grading/judge.hpp"

#include <gmock/gmock.h>

#include "common/error.hpp"
#include "grader/course/catalog.hpp"
#include "grader/grading/ptx_hash.hpp"

namespace warplab::grading {
namespace {

using device::Counter;
using testing::HasSubstr;
using testing::Not;

/// The transpose lab, with runs made by hand. Its job here is 1,000 sectors, or 250 lines, each way.
class Judge : public testing::Test {
 protected:
  void SetUp() override { bench_at(0.9); }

  void bench_at(double share_of_copy) { evidence.add(BenchCase{.share_of_copy = share_of_copy}); }

  static record::LaunchRecord ideal_launch() {
    record::LaunchRecord launch;
    device::Counters& counters = launch.report.counters.emplace();
    counters[Counter::global_load_sectors] = counters[Counter::global_store_sectors] = 1000;
    counters[Counter::global_load_requests] = counters[Counter::global_store_requests] = 250;
    return launch;
  }

  void add(const record::LaunchRecord& record, bool on_gpu = false) {
    run.call.launches = {std::make_shared<record::LaunchRecord>(record)};
    run.call.card = cards::find_card("h100");
    run.call.hazards = record::hazards_of(run.call.launches);
    evidence.add({task, 0, task.spec.name(), !task.spec.hidden, on_gpu}, run);
  }

  CheckResult check(std::string_view id) const { return *Result{.checks = judge(lab, evidence)}.find_check(id); }

  int score() const {
    int total = 0;
    for (const CheckResult& each : judge(lab, evidence)) total += each.points;
    return total;
  }

  course::Lab lab = course::Catalog().find("transpose");
  course::Case task{.spec = {{{"n", 8000}}}, .job_load_bytes = 32'000, .job_write_bytes = 32'000};
  record::LaunchRecord launch = ideal_launch();
  device::Counters& counters = *launch.report.counters;
  CaseRun run;
  Evidence evidence;
};

TEST_F(Judge, ACountAtItsLimitPasses) {
  counters[Counter::global_store_sectors] = 1020;
  counters[Counter::shared_load_wavefronts] = 525;
  add(launch);
  EXPECT_EQ(score(), 100);
}

TEST_F(Judge, OneMoreFailsAndDoesNotLookLikeTheLimit) {
  counters[Counter::global_atomic_sectors] = 21;
  add(launch);
  EXPECT_EQ(score(), 45);
  EXPECT_THAT(check("coalesced-stores").measures[0].text, HasSubstr("1,021 write sectors, 1.021 times"));
  EXPECT_EQ(check("bank-conflicts").status, Status::pass);
  EXPECT_EQ(check("bank-conflicts").withheld, "no points until coalesced-stores passes");
}

TEST_F(Judge, TheWorstCaseCounts) {
  add(launch);
  counters[Counter::global_load_requests] = 500;
  add(launch);
  add(ideal_launch());
  EXPECT_EQ(check("coalesced-loads").status, Status::fail);
  EXPECT_EQ(check("coalesced-loads").measures[0].counted_case, 1U);
}

TEST_F(Judge, ARightResultFromTooFewSectorsIsNotCorrect) {
  counters[Counter::global_load_sectors] = 999;
  add(launch);
  EXPECT_EQ(score(), 0);
  EXPECT_THAT(check("correct").message, HasSubstr("loaded 999 of the 1,000 sectors"));
  EXPECT_EQ(check("coalesced-loads").status, Status::skipped);
}

TEST_F(Judge, AWarningCostsNothingAndAnErrorEverything) {
  launch.report.findings = {{device::Hazard::same_value_writes, {"a.cu", 3}}};
  add(launch);
  EXPECT_EQ(score(), 100);
  launch.report.findings = {{device::Hazard::race, {"a.cu", 4}, {"a.cu", 7}}};
  add(launch);
  launch.report.findings = {{device::Hazard::race, {"a.cu", 7}, {"a.cu", 4}}};
  add(launch);
  EXPECT_EQ(score(), 0);
  EXPECT_EQ(check("race-free").where.line, 4);
  EXPECT_EQ(check("correct").status, Status::pass);
  ASSERT_EQ(evidence.hazards.size(), 2U);
  EXPECT_EQ(evidence.hazards[1].finding.count, 2U);
}

TEST_F(Judge, TheHardwaresCountsDecideAndADifferenceIsKept) {
  add(launch);
  launch.hardware = counters;
  (*launch.hardware)[Counter::shared_load_wavefronts] = 600;
  add(launch, true);
  EXPECT_EQ(score(), 75);
  ASSERT_EQ(evidence.differences.size(), 1U);
  EXPECT_EQ(evidence.differences[0].gpu, 600U);
}

TEST_F(Judge, ALaunchThatTheGpuDidNotMeasureIsNotZero) {
  counters[Counter::global_store_sectors] = 8000;
  add(launch);
  launch.report.counters.reset();
  add(launch, true);
  EXPECT_EQ(score(), 45);
  EXPECT_EQ(evidence.unmeasured.size(), 1U);
}

TEST_F(Judge, TheResultMustBeRightOnTheGpuToo) {
  add(launch);
  run.mismatch = Mismatch{"out", 8000, 1};
  add(launch, true);
  EXPECT_EQ(score(), 0);
  EXPECT_TRUE(evidence.failed_case->on_gpu);
}

TEST_F(Judge, ALaunchTooLargeForTheRealCardIsToldFromAFault) {
  add(launch);
  run.call.ending = runtime::Ending::kernel_failed;
  launch.report.cuda_error = 700;
  add(launch, true);
  EXPECT_FALSE(evidence.gpu_too_small);
  launch.report.cuda_error = 720;
  add(launch, true);
  EXPECT_TRUE(evidence.gpu_too_small);
}

TEST_F(Judge, AHiddenCaseGivesNothingAway) {
  task.spec.hidden = true;
  launch.report.findings = {{device::Hazard::out_of_bounds, {"a.cu", 3}, {}, "past 8000", "out", 8000}};
  run.call.output = "n is 8000";
  run.mismatch = Mismatch{"out", 8000, 8000};
  add(launch);
  for (const CheckResult& each : judge(lab, evidence)) {
    EXPECT_THAT(each.message, Not(testing::ContainsRegex("8,?000")));
  }
  EXPECT_EQ(check("memory-safe").status, Status::fail);
  EXPECT_EQ(evidence.hazards[0].finding.offset, 0);
  EXPECT_FALSE(evidence.failed_case->mismatch);
  EXPECT_EQ(evidence.output, "");
}

TEST_F(Judge, NeedlessLoadsAreBlamedWhenTheyAreWhatKeepsTheCardBusy) {
  lab = course::Catalog().find("fill-the-gpu");
  task.buffers.push_back({.name = "in"});
  launch.grid = {1056};
  launch.block = {256};
  launch.occupancy = cards::occupancy(cards::find_card("h100"), {.registers = 16}, 256, 0);
  launch.report.fill = {8448 * 10, 10};
  launch.report.sites = {{.width = 4, .active_lanes = 32'000, .worst = {"in"}}};
  add(launch);
  EXPECT_THAT(check("fills").diagnoses,
              testing::ElementsAre(testing::Field(&diagnosis::Diagnosis::message, HasSubstr("75% of what"))));
}

TEST_F(Judge, ALimitOnInstructionsGoesByTheEmulatorOnAGpuToo) {
  lab.checks.push_back({.id = "few", .limits = {{.counter = "warp_instructions", .max = 1000}}});
  counters[Counter::warp_instructions] = 1000;
  add(launch);
  (launch.hardware = counters).value()[Counter::warp_instructions] = 1001;
  add(launch, true);
  EXPECT_EQ(check("few").status, Status::pass);
}

TEST_F(Judge, SpeedDecidesOnlyWhileTheStepThatNeedsItPasses) {
  bench_at(0.1);
  add(launch);
  EXPECT_EQ(score(), 75);
  EXPECT_EQ(check("bank-conflicts").withheld, "no points until speed passes");
  EXPECT_TRUE(speed_decides(lab, judge(lab, evidence)));
  counters[Counter::shared_load_wavefronts] = 600;
  add(launch);
  EXPECT_EQ(score(), 75);
  EXPECT_FALSE(speed_decides(lab, judge(lab, evidence)));
}

TEST_F(Judge, SpeedDecidesNothingInACheckThatACountAlreadyFails) {
  lab.checks.at(lab.checks.size() - 2).limits.push_back(lab.checks.back().limits.at(0));
  bench_at(0.1);
  counters[Counter::shared_load_wavefronts] = 600;
  add(launch);
  EXPECT_FALSE(speed_decides(lab, judge(lab, evidence)));
}

TEST_F(Judge, ALowerBarThatASoundSampleClearsIsNotInDoubt) {
  course::Check low_bar = lab.checks.back();
  low_bar.id = "low-bar";
  low_bar.limits.at(0).min = 0.05;
  lab.checks.push_back(low_bar);
  lab.checks.at(course::kCommonChecks.size()).needs = {"low-bar"};
  bench_at(0.1);
  counters[Counter::shared_load_wavefronts] = 600;
  add(launch);
  EXPECT_TRUE(speed_decides(lab, judge(lab, evidence)));
  EXPECT_FALSE(speed_decides(lab, judge(lab, evidence), true));
}

TEST_F(Judge, AnExcusedCheckWithholdsNothingAndAnExcuseIsNoGain) {
  lab.checks.back().excused_by = {"coalesced-loads"};
  lab.checks.at(lab.checks.size() - 2).needs = {"speed"};
  bench_at(0.1);
  add(launch);
  EXPECT_EQ(score(), 85);
  EXPECT_EQ(check("bank-conflicts").withheld, "15 points fewer until speed passes");
  counters[Counter::global_load_requests] = 500;
  add(launch);
  EXPECT_EQ(score(), 85);
  EXPECT_EQ(check("bank-conflicts").points, 25);
}

TEST_F(Judge, ALimitOnTheJobsFlopsIsWordedInItsUnit) {
  task.spec.flops = 64'000;
  lab.checks.at(4).limits = {{.counter = "ideal_flops", .per = "32 * global_load_sectors", .min = 4, .unit = "a byte"}};
  add(launch);
  EXPECT_EQ(check("coalesced-loads").status, Status::fail);
  EXPECT_EQ(check("coalesced-loads").message, "2.00 a byte; the least allowed is 4");
}

TEST_F(Judge, WhereTheJobHasFlopsSpeedIsAShareOfThePeak) {
  BenchCase bench{.time_us = 100, .share_of_copy = 0.9};
  bench.job_flops = 1'000'000'000;
  bench.totals.estimate = device::Estimate{.peak_fp32_flops = 1e14};
  evidence.add(bench);
  add(launch);
  EXPECT_EQ(check("speed").status, Status::fail);
  EXPECT_THAT(check("speed").message, HasSubstr("0.100 of the card's peak rate for floats"));
}

TEST_F(Judge, ASpeedThatCanPassThePeakIsNoShareOfIt) {
  lab.checks.back().limits = {{.counter = "speed", .min = 3.8, .zero_at = 1}};
  BenchCase bench{.time_us = 100};
  bench.job_flops = 5'000'000'000;
  bench.totals.estimate = device::Estimate{.peak_fp32_flops = 1e14};
  evidence.add(bench);
  add(launch);
  EXPECT_THAT(check("speed").message, HasSubstr("0.500 times the most that the card can do without tensor cores"));
  EXPECT_THAT(check("speed").message, HasSubstr("partial credit, which falls to 0 points at 1"));
}

TEST_F(Judge, AHeadlineAlwaysHasTheLimitAndLeadsWithWhatIsWrong) {
  const auto headline_with = [&](uint64_t sectors, uint64_t ideal) {
    evidence = {};
    counters[Counter::global_store_sectors] = sectors;
    launch.report.sites = {{.kind = device::AccessKind::store,
                            .width = 4,
                            .requests = ideal / 4,
                            .active_lanes = 8 * ideal,
                            .bytes = 32 * ideal,
                            .sectors = sectors,
                            .ideal = ideal}};
    add(launch);
    return check("coalesced-stores").message;
  };
  EXPECT_THAT(headline_with(1000, 1000),
              testing::StartsWith("1,000 write sectors, where the limit is 1,020; 4.0 sectors"));
  EXPECT_THAT(headline_with(8000, 1000), testing::MatchesRegex("32.0 sectors per request.*the limit is 1.02 times.*"));
  EXPECT_THAT(headline_with(2000, 2000),
              testing::MatchesRegex("2,000 write sectors.*the limit is 1.02 times.*is ideal.*"));
}

TEST_F(Judge, AWrongResultAtTheBenchSizeFailsCorrectButARefusedCopyDoesNot) {
  add(launch);
  run.mismatch = Mismatch{"out", 8000, 1};
  run.call.violations = {{runtime::Violation::Kind::device_read}};
  EXPECT_FALSE(evidence.add_faults_at_bench_size(task, run));
  EXPECT_EQ(score(), 100);
  run.call.violations.clear();
  EXPECT_TRUE(evidence.add_faults_at_bench_size(task, run));
  EXPECT_EQ(score(), 0);
  EXPECT_EQ(check("correct").row, "");
}

TEST_F(Judge, WhatWeLackIsNoGrade) {
  run.call.ending = runtime::Ending::unsupported;
  EXPECT_THROW(add(launch), Error);
}

TEST(PtxHash, IgnoresNamesAndLinesButNotCode) {
  const std::string hash = ptx_hash(".entry _Z1a(.param .u64 _Z1a_param_0)\n.loc 1 3 0\nadd.s32 %r1, %r2, %tid.x;\n");
  EXPECT_EQ(ptx_hash("// x\n.entry b(.param .u64 b_param_0)\n.loc 1 9 0\nadd.s32  %r7, %r4, %tid.x;\n"), hash);
  EXPECT_NE(ptx_hash(".entry b(.param .u64 b_param_0)\nsub.s32 %r1, %r2, %tid.x;\n"), hash);
  EXPECT_NE(ptx_hash(".entry b(.param .u64 b_param_0)\nadd.s32 %r1, %r1, %tid.x;\n"), hash);
}

}  // namespace
}  // namespace warplab::grading
