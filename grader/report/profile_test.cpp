#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "common/error.hpp"
#include "common/text.hpp"
#include "grader/diagnosis/examples.hpp"
#include "grader/report/estimate_facts.hpp"
#include "grader/report/profile.hpp"
#include "grader/report/test_profile.hpp"

namespace warplab::report {
namespace {

using device::AccessKind;
using device::Counter;
using examples::launch_of;
using examples::strided;
using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Profile, ListsEveryLaunchInJsonAndCsvButFoldsThemInText) {
  const auto aligned = launch_of({{strided(4)}}), shifted = launch_of({{strided(4, 4)}});
  const profiling::Profile profile = profile_of({aligned, shifted, shifted, aligned, shifted});
  const json launches = json::parse(profile_json(profile, {})).at("launches");
  ASSERT_EQ(launches.size(), 5U);
  EXPECT_EQ(launches[3].at("counters").at("global_load_sectors"), 4000);
  EXPECT_EQ(launches[4].at("counters").at("global_load_sectors"), 5000);
  EXPECT_EQ(launches[0].at("grid"), json::parse("[1056, 1, 1]"));
  EXPECT_EQ(split_lines(profile_csv(profile, parse_metrics({"gld_efficiency"}))).at(2),
            "2,\"copy(const float*, float*)\",1056,1,1,256,1,1,emulator,completed,,80.000000");
  EXPECT_THAT(profile_text(profile, {}, {}),
              AllOf(HasSubstr("\n  2-3,5 "), HasSubstr("▁██▁█"), HasSubstr("Misaligned.")));
}

TEST(Profile, WithNoLaunchesIsStillAReport) {
  EXPECT_EQ(json::parse(profile_json(profile_of({}), {})).at("launches"), json::array());
  EXPECT_THAT(profile_text(profile_of({}), {}, {}), HasSubstr("Launches  0"));
  EXPECT_THAT(profile_html(profile_of({}), {}), HasSubstr("</html>"));
}

TEST(Profile, LabelsSampledLaunches) {
  const auto launch = launch_of({{strided(4)}});
  launch->sampled = true;
  launch->report.blocks_run = 8;
  EXPECT_THAT(profile_text(profile_of({launch}), {}, {}), AllOf(HasSubstr("8 of 1,056 blocks ran"), HasSubstr("1*")));
  EXPECT_THAT(profile_html(profile_of({launch}), {}), HasSubstr("8 of 1,056 blocks ran"));
  EXPECT_EQ(json::parse(profile_json(profile_of({launch}), {}))["launches"][0]["sampled_blocks"], 8);
}

TEST(Estimate, SaysWhyTheBoundIsNotTheLongestBar) {
  using enum device::Bound;
  const auto meaning = [](device::Bound bound, device::Bound longest, double share) {
    device::Estimate estimate{.bound = bound};
    estimate.shares.fill(0.3);
    estimate.shares.at(static_cast<size_t>(longest)) = share;
    return bound_meaning(estimate);
  };
  EXPECT_THAT(meaning(dram, dram, 0.9), Not(HasSubstr("bar")));
  EXPECT_THAT(meaning(latency, l2, 0.4), Not(HasSubstr("bar")));
  EXPECT_THAT(meaning(fp32, issue, 0.9), HasSubstr("issue includes that arithmetic"));
  EXPECT_THAT(meaning(atomics, l2, 0.9), HasSubstr("L2 includes those atomics"));
  EXPECT_THAT(meaning(l1, dram, 0.4), HasSubstr("The longest bar is for DRAM"));
  EXPECT_THAT(meaning(latency, l2, 0.7), HasSubstr("The longest bar is for L2"));
}

TEST(Metrics, AnswerToAllThreeToolsNames) {
  const auto launch = launch_of({{strided(8)}, {strided(128), AccessKind::load, device::Space::shared}});
  const auto value = [&launch](const std::string& name) {
    return parse_metrics({name}).at(0).value(*launch, cards::find_card("h100"));
  };
  EXPECT_EQ(value("global_load_sectors"), 8000);
  EXPECT_EQ(value("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"), 8000);
  EXPECT_EQ(value("l1tex__t_bytes_pipe_lsu_mem_global_op_ld"), 256000);
  EXPECT_EQ(value("gld_transactions_per_request"), 8);
  EXPECT_EQ(value("gld_efficiency"), 50);
  EXPECT_EQ(value("shared_load_transactions_per_request"), 32);
  EXPECT_EQ(value("shared_ld_bank_conflict"), 31000);
  EXPECT_EQ(value("fill"), 1);
  EXPECT_EQ(value("gst_efficiency"), std::nullopt);
  EXPECT_EQ(value("achieved_occupancy"), std::nullopt);
}

TEST(Metrics, KeepTheirWholeNamesOnANarrowTerminal) {
  const std::string name = "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio";
  EXPECT_THAT(profile_text(profile_of({launch_of({{strided(8)}})}), parse_metrics({name}), {.width = 60}),
              HasSubstr(name + "   8.00\n"));
}

TEST(Metrics, SharedEfficiencyCountsAtomicsAsNsightComputeDoes) {
  const auto launch = launch_of({{strided(4), AccessKind::load, device::Space::shared}});
  launch->report.sites.push_back(examples::site_of({strided(16), AccessKind::atomic, device::Space::shared}));
  (*launch->report.counters)[Counter::shared_atomic_wavefronts] = 4000;
  EXPECT_EQ(parse_metrics({"shared_efficiency"}).at(0).value(*launch, cards::find_card("h100")), 40);
}

TEST(Metrics, WhatWasNotMeasuredIsNotZero) {
  const auto launch = launch_of({});
  launch->report.counters.reset();
  launch->hardware.emplace()[Counter::global_load_sectors] = 7;
  const json counters = json::parse(profile_json(profile_of({launch}), {}))["launches"][0]["counters"];
  EXPECT_EQ(counters.at("global_load_sectors"), 7);
  EXPECT_EQ(counters.at("shared_store_wavefronts"), 0);
  EXPECT_FALSE(counters.contains("shared_load_requests"));
}

TEST(Metrics, RefuseWhatTheyLackWithAReason) {
  const auto refused = [](const char* name, const char* advice) {
    EXPECT_THAT([name] { parse_metrics({name}); }, testing::ThrowsMessage<Error>(HasSubstr(advice)));
  };
  refused("gld_eficiency", "Did you mean 'gld_efficiency'?");
  refused("gld_efficiency,stall_sync", "use ncu for it");
}

}  // namespace
}  // namespace warplab::report
