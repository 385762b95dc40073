#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <random>

#include "grader/diagnosis/examples.hpp"
#include "grader/diagnosis/request.hpp"
#include "grader/diagnosis/review.hpp"
#include "grader/diagnosis/waste.hpp"
#include "grader/diagnosis/waves.hpp"

namespace warplab::diagnosis {
namespace {

using device::AccessKind;
using device::Space;
using examples::launch_of;
using examples::strided;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Launch = std::shared_ptr<record::LaunchRecord>;

Traffic traffic(const Launch& launch, size_t times = 1) {
  return traffic_of(record::fold(record::Launches(times, launch)));
}

testing::Matcher<Diagnosis> Says(Pattern pattern, const std::string& words) {
  return testing::AllOf(testing::Field(&Diagnosis::pattern, pattern),
                        testing::Field(&Diagnosis::message, HasSubstr(words)));
}

TEST(Diagnosis, NamesMisalignmentInBytes) {
  EXPECT_THAT(
      explain(traffic(launch_of({{.offset = strided(8, 8), .width = 8}})), {"global_load_sectors", 8160}),
      ElementsAre(Says(Pattern::misaligned, "8 bytes past a 32-byte boundary, so they touch 9 sectors where 8")));
  // A halo lies before element 0.
  EXPECT_THAT(explain(traffic(launch_of({{strided(4, -12)}})), {"global_load_sectors", 4080}),
              ElementsAre(Says(Pattern::misaligned, "20 bytes past")));
  EXPECT_THAT(explain(traffic(launch_of({{strided(4, 32)}})), {"global_lines", 1000}),
              ElementsAre(Says(Pattern::misaligned, "touch 2 lines where 1")));
}

TEST(Diagnosis, NamesAStrideAndThePartialSectorsThatItWrites) {
  EXPECT_THAT(explain(traffic(launch_of({{strided(4096), AccessKind::store}})), {"global_write_sectors", 4080}),
              ElementsAre(Says(Pattern::stride, "write 4,096 bytes apart, so each sector carries 4 useful bytes of 32"),
                          Says(Pattern::partial_sectors, "8.0 pieces")));
  EXPECT_THAT(explain(traffic(launch_of({{strided(-8, 4096)}})), {"global_load_sectors", 4080}),
              ElementsAre(Says(Pattern::stride, "read 8 bytes apart")));
}

TEST(Diagnosis, SeesAStrideThroughATwoDimensionalBlock) {
  const auto column = [](int lane) { return lane % 16 * 4096 + lane / 16 * 4; };
  EXPECT_THAT(explain(traffic(launch_of({{column}}, {}, {16, 16})), {"global_load_sectors", 4080}),
              ElementsAre(Says(Pattern::stride, "8 useful bytes")));
}

TEST(Diagnosis, NamesANarrowBlock) {
  const auto rows = [](int lane) { return lane % 4 * 4 + lane / 4 * 4096; };
  EXPECT_THAT(explain(traffic(launch_of({{rows}}, {}, {4, 64})), {"global_load_sectors", 4080}),
              ElementsAre(Says(Pattern::narrow_block, "4 threads wide")));
  EXPECT_THAT(
      explain(traffic(launch_of({{.offset = strided(4), .active = 0xffff}}, {}, {16})), {"global_load_requests", 510}),
      ElementsAre(Says(Pattern::narrow_block, "only 16 of the 32 lanes")));
}

TEST(Diagnosis, TellsIdleLanesFromNarrowAccessesAndBroadcasts) {
  EXPECT_THAT(explain(traffic(launch_of({{.offset = strided(4), .active = 1}})), {"global_load_requests", 32}),
              ElementsAre(Says(Pattern::few_lanes, "1 of a warp's 32 lanes takes")));
  EXPECT_THAT(explain(traffic(launch_of({{strided(4)}})), {"global_load_requests", 255, 128000}),
              ElementsAre(Says(Pattern::narrow_access, "Each lane moves 4 bytes")));
  EXPECT_THAT(explain(traffic(launch_of({{strided(0)}})), {"global_load_requests", 32}),
              ElementsAre(Says(Pattern::same_address, "32 lanes read only 1 distinct element")));
}

TEST(Diagnosis, BlamesIdleLanesWhicheverWayTheWarpRuns) {
  for (const auto& offset : {strided(4), strided(-4, 124)}) {
    EXPECT_THAT(explain(traffic(launch_of({{.offset = offset, .active = 0x55555555}})), {"global_load_sectors", 2000}),
                ElementsAre(Says(Pattern::few_lanes, "The 16 active lanes read 8 bytes apart")));
  }
}

TEST(Diagnosis, DrawsIdleLanesOnlyFromARequestThatHasMany) {
  const auto drawn = [](uint32_t active_in_sample) {
    const Launch launch = launch_of({{.offset = strided(4), .active = 0xf}});
    device::Site& site = launch->report.sites[0];
    site.worst = examples::site_of({.offset = strided(4), .active = active_in_sample}).worst;
    const std::vector<Diagnosis> found = explain(traffic(launch), {"global_load_requests", 200});
    EXPECT_THAT(found, ElementsAre(Says(Pattern::few_lanes, "4 of a warp's 32 lanes")));
    return found.at(0).site.has_value();
  };
  EXPECT_TRUE(drawn(0xff));
  EXPECT_FALSE(drawn(0x1fffffff));
}

TEST(Diagnosis, CountsASingleUsefulByteInTheSingular) {
  EXPECT_THAT(explain(traffic(launch_of({{.offset = strided(32), .width = 1}})), {"global_load_sectors", 1000}),
              ElementsAre(Says(Pattern::stride, "1 useful byte of 32")));
}

TEST(Diagnosis, NamesTheLinesThatReadABufferAgainBetweenThem) {
  const Launch launch = launch_of({{.offset = strided(4), .line = 3},
                                   {.offset = strided(4), .requests = 10, .line = 5},
                                   {.offset = strided(4), .line = 9}},
                                  {{"data", 4000}});
  EXPECT_THAT(explain(traffic(launch), {"global_load_sectors", 4400}),
              ElementsAre(Says(Pattern::read_again, "each is read 2.0 times, by lines 3 and 9.")));
}

TEST(Diagnosis, BlamesDataReadAgainAndNotTheMisalignmentOfTheRepeats) {
  std::vector<examples::Instruction> taps;
  for (int tap = -3; tap <= 3; ++tap) taps.push_back({strided(4, 4 * tap)});
  EXPECT_THAT(explain(traffic(launch_of(taps, {{"data", 4000}})), {"global_load_sectors", 6000}),
              ElementsAre(Says(Pattern::read_again, "each is read 7.0 times.")));
  // A few lanes that fetch a halo across a sector's end lose more to that than they carry.
  const Launch halo = launch_of({{.offset = strided(4, 28), .active = 0x7, .requests = 8000}}, {{"data", 300}});
  EXPECT_THAT(explain(traffic(halo), {"global_load_sectors", 1000}).at(0),
              Says(Pattern::read_again, "each is read 10.0 times"));
}

TEST(Diagnosis, GroupsTheDigitsOfALargeFactor) {
  const Launch launch = launch_of({{.offset = strided(4), .requests = 16384}}, {{"data", 5}});
  EXPECT_THAT(explain(traffic(launch), {"global_load_sectors", 5}),
              ElementsAre(Says(Pattern::read_again, "each is read 13,107.2 times")));
}

TEST(Diagnosis, DoesNotBlameAHaloWhenWidthIsWhatMatters) {
  const Launch launch =
      launch_of({{strided(4)}, {.offset = strided(4), .active = 7, .requests = 125, .line = 3}}, {{"data", 4050}});
  EXPECT_THAT(explain(traffic(launch), {"global_load_requests", 800, 128000}),
              ElementsAre(Says(Pattern::narrow_access, "128 bytes")));
}

TEST(Diagnosis, BlamesExtraPassesWhenEveryRequestIsPerfect) {
  EXPECT_THAT(explain(traffic(launch_of({{strided(4)}}), 3), {"global_load_sectors", 4080, 128000}),
              ElementsAre(Says(Pattern::extra_traffic, "The 3 launches load 384,000 bytes")));
}

TEST(Diagnosis, NamesTheWaysAndTheBankOfAConflict) {
  const auto conflict = [](int64_t step) {
    return explain(traffic(launch_of({{strided(step, 20), AccessKind::load, Space::shared}})),
                   {"shared_wavefronts", 1050});
  };
  EXPECT_THAT(conflict(128), ElementsAre(Says(Pattern::bank_conflict, "Bank 5 must serve 32 different words")));
  EXPECT_THAT(conflict(32), ElementsAre(Says(Pattern::bank_conflict, "an 8-way conflict")));
  EXPECT_THAT(conflict(132), IsEmpty());
}

TEST(Diagnosis, NamesAtomicsOnOnePlace) {
  const Launch launch = launch_of({{.offset = strided(0), .kind = AccessKind::atomic, .active = 1}}, {{"data", 0, 1}});
  EXPECT_THAT(explain(traffic(launch), {"global_write_requests", 100}),
              ElementsAre(Says(Pattern::many_atomics, "1,000 atomic requests")));
}

/// The findings of a launch that takes 1,000 µs, a fiftieth of them in L1.
std::vector<Diagnosis> findings_when(device::Bound bound, const Launch& launch) {
  device::Estimate& estimate = launch->report.estimate.emplace();
  estimate = {.time_us = 1000, .bound = bound};
  estimate.shares[static_cast<size_t>(device::Bound::l1)] = 0.02;
  record::Run run;
  run.card = cards::find_card("h100");
  run.launches = {launch};
  return review_kernels(run).at(0).diagnoses;
}

TEST(Diagnosis, BlamesAQueueOfAtomicsFirstEvenFromAFewBlocks) {
  const Launch launch =
      launch_of({{.offset = strided(128), .kind = AccessKind::atomic, .space = Space::shared, .requests = 64},
                 {.offset = strided(4), .kind = AccessKind::atomic, .requests = 64, .line = 5}},
                {{"data", 0, 32}});
  const std::vector<Diagnosis> found = findings_when(device::Bound::atomics, launch);
  ASSERT_GE(found.size(), 2U);
  EXPECT_EQ(found[0].pattern, Pattern::many_atomics);
  EXPECT_GT(found[0].time_us, 900);
  const auto conflict = std::find_if(found.begin(), found.end(), [](auto& d) { return d.where.line == 2; });
  ASSERT_NE(conflict, found.end());
  EXPECT_LE(conflict->time_us, 20);
}

TEST(Diagnosis, NamesOneAtomicABlockOnlyWhereAtomicsAreTheBound) {
  const Launch launch =
      launch_of({{.offset = strided(4), .requests = 64'000},
                 {.offset = strided(0), .kind = AccessKind::atomic, .active = 1, .line = 5, .buffer = "sum"}},
                {{"data", 256'000}, {"sum", 0, 1}});
  EXPECT_THAT(findings_when(device::Bound::atomics, launch),
              ElementsAre(Says(Pattern::many_atomics, "1,000 atomic requests on 1 sector of `sum`")));
  EXPECT_THAT(findings_when(device::Bound::dram, launch), IsEmpty());
}

TEST(Diagnosis, NamesNarrowLoadsOnlyWhereWaitingForThemIsTheBound) {
  const auto names_width = [](device::Bound bound, uint32_t width) {
    const auto found = findings_when(bound, launch_of({{.offset = strided(width), .width = width}}));
    return std::any_of(found.begin(), found.end(), [](auto& d) { return d.pattern == Pattern::narrow_access; });
  };
  EXPECT_TRUE(names_width(device::Bound::latency, 1));
  EXPECT_FALSE(names_width(device::Bound::latency, 4));
  EXPECT_FALSE(names_width(device::Bound::dram, 1));
}

TEST(Diagnosis, GivesABufferNoMoreSectorsThanItHasHoweverManyLaunchesTouchIt) {
  const Launch atomics = launch_of({{strided(4), AccessKind::atomic}}, {{"data", 0, 32}});
  EXPECT_THAT(review(traffic(atomics, 2)),
              ElementsAre(Says(Pattern::many_atomics, "2,000 atomic requests on 32 sectors")));
  EXPECT_THAT(review(traffic(launch_of({{strided(4)}}, {{"data", 400}}), 5)),
              ElementsAre(Says(Pattern::read_again, "128,000 bytes of `data`, but only 12,800 different")));
}

TEST(Diagnosis, PointsAtTheLineThatWastesRatherThanTheBusiest) {
  const Launch launch =
      launch_of({{.offset = strided(4), .requests = 100000, .line = 3}, {.offset = strided(64), .line = 9}});
  const std::vector<Diagnosis> found = explain(traffic(launch), {"global_load_sectors", 404000});
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].where.line, 9);
}

TEST(Diagnosis, ReviewLeavesGoodKernelsAlone) {
  EXPECT_THAT(review(traffic(launch_of({{strided(4)},
                                        {strided(4), AccessKind::store},
                                        {strided(132), AccessKind::load, Space::shared},
                                        {strided(0), AccessKind::load, Space::shared}}))),
              IsEmpty());
  EXPECT_THAT(review(traffic(launch_of({{strided(8)}}))), ElementsAre(Says(Pattern::stride, "8 bytes apart")));
}

TEST(Diagnosis, ReviewSaysNothingTwice) {
  EXPECT_THAT(review(traffic(launch_of({{strided(4, 4)}, {strided(4, 4), AccessKind::store}}))),
              ElementsAre(Says(Pattern::misaligned, "4 bytes past")));
}

std::vector<Diagnosis> fill(const Launch& launch, device::Fill model) {
  launch->report.fill = std::move(model);
  return explain_fill(record::fold({launch}), cards::find_card("h100"));
}

TEST(Diagnosis, NamesWhyTheCardIsNotFull) {
  EXPECT_THAT(fill(launch_of({}, {}, {256}, 48), {48 * 8 * 10, 10}),
              ElementsAre(Says(Pattern::too_few_blocks, "384 of the 8,448 warp slots")));
  EXPECT_THAT(fill(launch_of({}, {}, {256}, 1057), {1057 * 8 * 10, 20}),
              ElementsAre(Says(Pattern::last_wave, "The last has only 1 block")));
  EXPECT_THAT(fill(launch_of({}, {}, {256}, 1056), {56 * 8 * 10, 10, 1000}),
              ElementsAre(Says(Pattern::idle_blocks, "1,000 of the 1,056")));
  EXPECT_THAT(fill(launch_of({}, {}, {32}, 4224), {4224 * 10, 10}),
              ElementsAre(Says(Pattern::low_occupancy, "32 of its 64 warp slots")));
  EXPECT_THAT(fill(launch_of({}, {}, {256}, 1056), {1056 * 10, 10}),
              ElementsAre(Says(Pattern::uneven_work, "busiest warp")));
}

TEST(Diagnosis, NamesAFewWarpsThatALaunchWaitsFor) {
  const Launch launch = launch_of({}, {}, {256}, 1056);
  launch->report.estimate = device::Estimate{.bound = device::Bound::latency};
  launch->report.fill = {1056 * 8 * 10, 5000};
  EXPECT_THAT(review_fill(*launch, cards::find_card("h100")),
              testing::Optional(Says(Pattern::uneven_work, "as long as 5,000 load requests")));
  // One warp of each block loads for the other seven.
  launch->report.fill = {1056 * 10, 10};
  EXPECT_EQ(review_fill(*launch, cards::find_card("h100")), std::nullopt);
}

TEST(Diagnosis, NamesTheLongItemOfAQueue) {
  // 500 loads for each of the card's warps, which could take a few hundred microseconds.
  constexpr uint64_t kLoads = uint64_t{500} * 8448;
  const auto review_of = [](double time_us, device::Fill model, uint32_t drawing_lanes = 1) {
    const Launch launch =
        launch_of({{.offset = strided(4), .requests = kLoads},
                   {.offset = strided(0), .kind = AccessKind::atomic, .active = drawing_lanes, .requests = 50'000}});
    launch->report.estimate = device::Estimate{.time_us = time_us, .bound = device::Bound::latency};
    launch->report.fill = std::move(model);
    return review_fill(*launch, cards::find_card("h100"));
  };
  const device::Fill by_warps{kLoads, kLoads, 1055}, by_blocks{kLoads, kLoads / 8, 1055},
      by_four{kLoads, kLoads / 32, 1052};
  for (const device::Fill& model : {by_warps, by_blocks, by_four}) {
    EXPECT_THAT(review_of(5000, model), testing::Optional(Says(Pattern::uneven_work, "one item is far larger")));
    EXPECT_EQ(review_of(200, model), std::nullopt);
  }
  // One block does the whole job, and all its lanes add to a total.
  EXPECT_EQ(review_of(5000, by_blocks, UINT32_MAX), std::nullopt);
  // Every warp starts with an item of its own, and the first draws the rest.
  EXPECT_EQ(review_of(200, {kLoads, kLoads - 8448, 0}), std::nullopt);
}

TEST(Diagnosis, LowOccupancyCostsTimeOnlyWhereWarpsWait) {
  const auto cost_if = [](device::Bound bound) {
    const Launch launch = launch_of({{.offset = strided(4), .requests = 100'000}}, {}, {32}, 4224);
    launch->occupancy.fraction = 0.25;
    launch->report.estimate = device::Estimate{.time_us = 100, .bound = bound, .shares = {0.5}};
    const std::vector<Diagnosis> found = review_kernels({cards::find_card("h100"), {launch}}).at(0).diagnoses;
    EXPECT_THAT(found, ElementsAre(Says(Pattern::low_occupancy, "warp slots")));
    return found.at(0).time_us;
  };
  EXPECT_EQ(cost_if(device::Bound::latency), 50);
  EXPECT_EQ(cost_if(device::Bound::l1), 0);
}

TEST(Diagnosis, SaysWhichOfALinesArraysItMeans) {
  const examples::Instruction column{.offset = strided(4096), .buffer = "a"};
  EXPECT_THAT(
      explain(traffic(launch_of({column, {.offset = strided(4), .buffer = "b"}})), {"global_load_sectors", 8160}),
      ElementsAre(Says(Pattern::stride, "the line's access to `a`")));
  EXPECT_THAT(
      explain(traffic(launch_of({column, {.offset = strided(4096), .buffer = "b"}})), {"global_load_sectors", 8160}),
      ElementsAre(testing::Not(Says(Pattern::stride, "the line's access"))));
}

TEST(Diagnosis, NamesATileThatIsReadAgainAndAgain) {
  const Launch launch = launch_of({{strided(4), AccessKind::store, Space::shared},
                                   {.offset = strided(4), .space = Space::shared, .requests = 49'000, .line = 3}});
  EXPECT_THAT(explain(traffic(launch), {"shared_wavefronts", 25'000}),
              ElementsAre(Says(Pattern::read_again, "shared memory is read 49.0 times")));
}

TEST(Request, PicturesAgreeWithTheObviousCountOnRandomAddresses) {
  std::mt19937 random(7);
  for (int round = 0; round < 500; ++round) {
    const uint32_t width = 1U << random() % 5, span = 1U << random() % 12;
    std::vector<int64_t> offsets(device::kWarpSize);
    for (int64_t& offset : offsets) offset = (static_cast<int64_t>(random() % span) - 8) * width;
    examples::Instruction instruction{.offset = [&](int lane) { return offsets[lane]; },
                                      .width = width,
                                      .active = static_cast<uint32_t>(random() | 1),
                                      .requests = 1};
    const device::Site site = examples::site_of(instruction);
    uint64_t bytes = 0;
    for (const SectorUse& sector : sectors_of(site)) bytes += std::popcount(sector.bytes);
    EXPECT_EQ(sectors_of(site).size(), site.sectors);
    EXPECT_EQ(bytes, site.bytes);
    // Whatever the addresses, a count over its limit gets a cause.
    EXPECT_FALSE(explain(traffic(launch_of({instruction})), {"global_load_sectors", 0}).empty());
    instruction.space = Space::shared;
    if (width > 4) continue;
    EXPECT_EQ(banks_of(examples::site_of(instruction)).ways(), examples::site_of(instruction).wavefronts);
  }
}

TEST(Request, WideSharedAccessesConflictOnlyWithinTheirGroup) {
  const auto ways = [](int64_t step, uint32_t width) {
    return banks_of(examples::site_of({strided(step), AccessKind::load, Space::shared, width})).ways();
  };
  EXPECT_EQ(ways(8, 8), 1U);
  EXPECT_EQ(ways(16, 16), 1U);
  EXPECT_EQ(ways(256, 8), 16U);
  EXPECT_EQ(ways(32, 16), 2U);
}

}  // namespace
}  // namespace warplab::diagnosis
