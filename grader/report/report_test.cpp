#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <poll.h>

#include <nlohmann/json.hpp>

#include "common/decimal.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "grader/diagnosis/examples.hpp"
#include "grader/grading/explain.hpp"
#include "grader/grading/result.hpp"
#include "grader/profiling/profile.hpp"
#include "grader/report/check.hpp"
#include "grader/report/estimate_facts.hpp"
#include "grader/report/profile.hpp"
#include "grader/report/progress.hpp"
#include "grader/report/table.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

using device::AccessKind;
using device::Counter;
using examples::launch_of;
using examples::strided;
using grading::Status;
using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string kSource = "__global__ void copy() {\n  out[col * rows + row] = in[i];\n}\n";
const std::string kHostile = "<script>\"&\x1b]0;title\x07\xc2\x9b\xff\xef\xbf\xbf";

grading::Result strided_stores() {
  grading::Result result{.lab = "transpose",
                         .file = "work/a.cu",
                         .sources = {{"a.cu", kSource}},
                         .backend = "emulator",
                         .device = "h100",
                         .score = 30,
                         .max_score = 60};
  const auto launch = launch_of({{strided(4)}, {strided(4096), AccessKind::store}});
  result.counted = {{{cards::find_card("h100"), {launch}},
                     "n = 32000",
                     {},
                     128000,
                     128000,
                     record::totals_of(record::fold({launch}))}};
  result.kernels = {{launch->kernel, 3}, {{.name = "tiled(int*)"}, 0}};
  result.cases = result.cases_run = result.cases_right = 3;
  const grading::Measure measure{
      {"global_write_sectors", "ideal_write_sectors", {}, 1.02}, 0, 32000, 4000, 8, -7, false, "8 times too many"};
  result.checks = {{.id = "correct", .status = Status::pass, .points = 30, .max_points = 30, .message = "All right"},
                   {.id = "coalesced-stores",
                    .status = Status::fail,
                    .max_points = 30,
                    .message = "32.0 sectors per request; 4 is ideal for 4-byte accesses",
                    .where = {"a.cu", 2},
                    .measures = {measure},
                    .diagnoses = grading::explain({measure}, result.counted)}};
  return result;
}

/// Every field that a student can fill holds markup, escapes and broken UTF-8.
grading::Result hostile_result() {
  grading::Result result = strided_stores();
  result.file = result.sources[0].name = result.compiler_output = result.program_output = kHostile;
  result.sources[0].text = kHostile + "\n" + kHostile;
  result.kernels[0].kernel.name = result.kernels[1].kernel.name = kHostile;
  auto launch =
      launch_of({{.offset = strided(4096), .kind = AccessKind::store, .buffer = kHostile}}, {{kHostile, 0, 4000}});
  launch->report.sites[0].where.file = kHostile;
  result.counted[0].launches = {launch};
  result.checks[1].diagnoses = grading::explain(result.checks[1].measures, result.counted);
  result.checks[0].status = Status::fail;
  result.checks[0].message = kHostile;
  result.hazards = {{{.where = {kHostile, 1}, .message = kHostile, .buffer = kHostile}, "", kHostile, kHostile}};
  result.failed_case = {.name = kHostile,
                        .mismatch = grading::Mismatch{
                            .buffer = kHostile, .explanation = kHostile, .examples = {{kHostile, kHostile, kHostile}}}};
  return result;
}

profiling::Profile profile_of(const record::Launches& launches) {
  profiling::Profile profile;
  profile.file = "a.cu";
  profile.sources = {{"a.cu", "a.cu", kSource}};
  profile.card = cards::find_card("h100");
  profile.launches = launches;
  profile.hazards = record::hazards_of(launches);
  profile.reviews = diagnosis::review_kernels(profile);
  profile.launches_run = launches.size();
  if (!launches.empty()) profile.kernels = {launches[0]->kernel};
  return profile;
}

TEST(Words, GroupTheDigitsOfEveryFigure) {
  EXPECT_EQ(figure(1048576), "1,048,576");
  EXPECT_EQ(figure(13107.2), "13,107.20");
  EXPECT_EQ(figure(999.999), "1,000.00");
  EXPECT_EQ(figure(-999.5), "-999.50");
  EXPECT_EQ(decimal(-1234567.25, 0), "-1,234,567");
}

TEST(Terminal, WrapsByColumnsAndNotByBytes) {
  const Terminal terminal{.colour = true, .width = 12};
  EXPECT_EQ(terminal.wrap("> ", "один два три четыре", 2), "> один два\n  три четыре\n");
  EXPECT_EQ(columns(terminal.paint(Tone::bad, "転置 ok")), 7U);
  EXPECT_EQ(terminal.wrap("a/very/long/path/to/a/file"), "a/very/long/path/to/a/file\n");
  EXPECT_EQ(clipped("転置転置", 6), "転置…");
}

TEST(Terminal, HonoursTheEnvironment) {
  setenv("CLICOLOR_FORCE", "1", 1);
  setenv("LC_ALL", "de_DE.ISO-8859-1", 1);
  unsetenv("NO_COLOR");
  EXPECT_TRUE(Terminal::of(-1).colour);
  EXPECT_EQ(Terminal::of(-1).encode("✓ █░ é"), "+ #. ?");
  setenv("NO_COLOR", "1", 1);
  setenv("LC_ALL", "de_DE.utf8", 1);
  EXPECT_FALSE(Terminal::of(-1).colour);
  EXPECT_TRUE(Terminal::of(-1).unicode);
}

TEST(Table, ContinuesBelowRatherThanLoseAFigure) {
  const Table table{.heads = {"name", "first", "second"}, .rows = {{{"a", "1,000,000,000", "2,000,000,000"}}}};
  EXPECT_EQ(table.text({.width = 30}, 0),
            "name          first\na     1,000,000,000\n\nname         second\na     2,000,000,000\n");
}

TEST(Progress, IsSilentAboutQuickWork) {
  testing::internal::CaptureStderr();
  { const Progress progress("compiling", {.descriptor = 2, .interactive = true}, std::chrono::hours(1)); }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Progress, GivesAPipeAPlainLine) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const int saved = dup(STDERR_FILENO);
  dup2(ends[1], STDERR_FILENO);
  std::string shown(100, '\0');
  {
    const Progress progress("running \x1b[2J", {.descriptor = 2}, {});
    pollfd ready{ends[0], POLLIN};
    shown.resize(poll(&ready, 1, 20000) == 1 ? read(ends[0], shown.data(), shown.size()) : 0);
  }
  dup2(saved, STDERR_FILENO);
  for (const int descriptor : {ends[0], ends[1], saved}) close(descriptor);
  EXPECT_THAT(shown, AllOf(testing::StartsWith("running \\x1b[2J ("), testing::EndsWith(" s)\n")));
}

TEST(CheckText, GivesFigurePlaceCauseAndNextStepInThatOrder) {
  const std::string text = check_text(strided_stores(), {});
  size_t at = 0;
  for (const char* part : {"work/a.cu", "emulator", "copy", "tiled: defined, but never launched",
                           "✗ coalesced-stores   0/30  32.0 sectors per request", "8 times too many",
                           "a.cu:2   out[col * rows + row] = in[i];", "4,096 bytes apart", "█░░░░░░░ █░░░░░░░", "30/60",
                           "hint transpose"}) {
    at = text.find(part, at);
    ASSERT_NE(at, std::string::npos) << part << " is missing from\n" << text;
  }
}

TEST(Check, GivesNoTickWithoutItsPoints) {
  grading::Result result = strided_stores();
  result.checks[0].points = 0;
  result.checks[0].withheld = "no points until speed passes";
  EXPECT_THAT(check_text(result, {}), AllOf(HasSubstr("○ correct"), HasSubstr("earns no points until speed passes")));
  EXPECT_THAT(check_text(result, {}), Not(HasSubstr("✓")));
  EXPECT_THAT(check_html(result), AllOf(HasSubstr("○</span> correct"), Not(HasSubstr("✓"))));
  EXPECT_EQ(Terminal{.unicode = false}.encode("○"), "o");
}

TEST(CheckText, IfBriefExplainsOnlyTheFirstFailure) {
  grading::Result result = strided_stores();
  result.brief = true;
  result.checks.push_back(result.checks.back());
  result.checks.back().summary = "Use the whole card.";
  const std::string text = check_text(result, {.width = 120});
  EXPECT_THAT(text, AllOf(HasSubstr("4,096 bytes apart"), HasSubstr("Wanted: Use the whole card.")));
  EXPECT_THAT(text, Not(HasSubstr("█")));
  EXPECT_EQ(text.find("a.cu:2"), text.rfind("a.cu:2"));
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

TEST(CheckText, FitsTheTerminal) {
  for (const size_t width : {60, 80, 120}) {
    for (const std::string& line : split_lines(check_text(strided_stores(), {.colour = true, .width = width}))) {
      EXPECT_LE(columns(line), width) << line;
    }
  }
}

TEST(CheckText, BreaksALongLineOfCodeAtItsAssignment) {
  grading::Result result = strided_stores();
  result.sources[0].text = "\nif (col0 + y < cols && row0 + x < rows) out[(col0 + y) * rows + row0 + x] = tile[x][y];";
  EXPECT_THAT(check_text(result, {.width = 90}), HasSubstr("row0 + x] =\n    │     tile[x][y];\n"));
}

TEST(CheckText, AllOurSymbolsHaveAnAsciiForm) {
  const Terminal ascii{.unicode = false};
  EXPECT_THAT(ascii.encode(check_text(strided_stores(), ascii)), Not(HasSubstr("?")));
}

TEST(CheckText, ShowsWhatAGpuMeasuredAndWhereItDiffers) {
  grading::Result result = strided_stores();
  result.backend = "gpu";
  result.gpu = "NVIDIA H100";
  result.differences = {{"n = 32000", "global_store_sectors", 32000, 32001}};
  const auto launch = std::make_shared<record::LaunchRecord>(*result.counted[0].launches[0]);
  launch->report.readings = {{"l2_read_sectors", 5000}, {"l2_write_sectors", 31250}};
  result.counted[0].launches = {launch};
  for (const std::string& text : {check_text(result, {.width = 120}), check_html(result)}) {
    EXPECT_THAT(text, AllOf(HasSubstr("hardware counters of the NVIDIA H100"), HasSubstr("160 kB, measured"),
                            HasSubstr("1.0 MB, measured"),
                            HasSubstr("the GPU counted 32,001 global_store_sectors and the emulator 32,000")));
  }
}

TEST(CheckJson, KeepsTheContract) {
  const json report = json::parse(check_json(strided_stores()));
  const json expected =
      json::parse(R"({"format": 1, "lab": "transpose", "backend": "emulator", "score": 30, "max_score": 60,
    "checks": [{"line": null}, {"id": "coalesced-stores", "status": "fail", "points": 0, "max_points": 30, "line": 2,
      "message": "32.0 sectors per request; 4 is ideal for 4-byte accesses", "diagnoses": [{"pattern": "stride", "line": 2}]}]})")
          .flatten();
  for (const auto& field : expected.items())
    EXPECT_EQ(report.at(json::json_pointer(field.key())), field.value()) << field.key();
}

TEST(CheckJunit, DoesNotPassACheckThatEarnedNothing) {
  grading::Result result = strided_stores();
  result.checks[0].withheld = "no points until `race-free` passes";
  EXPECT_THAT(check_junit(result),
              AllOf(HasSubstr(R"(tests="2" failures="1" errors="0" skipped="1")"),
                    HasSubstr(R"(file="work/a.cu" line="2")"), HasSubstr("<skipped message=\"no points until")));
}

TEST(EveryRendering, KeepsAStudentsTextAsText) {
  const grading::Result result = hostile_result();
  auto launch = std::make_shared<record::LaunchRecord>(*result.counted[0].launches[0]);
  launch->kernel.name = kHostile;
  launch->report.findings = {result.hazards[0].finding};
  profiling::Profile profile = profile_of({launch});
  profile.file = profile.unsupported = kHostile;
  profile.sources = {{kHostile, kHostile, result.sources[0].text}};
  profile.notes = profile.arguments = {kHostile};
  const listing::Piece piece{kHostile, {kHostile}, {kHostile}};
  const Attempt attempt{.file = kHostile, .failed = {kHostile}, .counted_with = kHostile, .counts = {{kHostile, 1}}};
  const PageExtras extras{{kHostile, {{{"", 1}, {piece, piece}}}, kHostile}, {attempt, {}}};

  const std::vector<std::string> markup = {check_html(result, extras), check_junit(result),
                                           profile_html(profile, {}, extras)};
  for (const std::string& text : markup) {
    // A page's own script follows its content.
    EXPECT_THAT(
        text.substr(0, text.rfind("</main>")),
        AllOf(HasSubstr("&lt;script&gt;&quot;&amp;"), Not(HasSubstr("<script")), Not(HasSubstr("\xef\xbf\xbf"))));
  }
  for (const std::string& text : {markup[0], markup[1], markup[2], check_text(result, {}), check_json(result),
                                  profile_text(profile, {}, {}), profile_json(profile, {}), profile_csv(profile, {})}) {
    EXPECT_THAT(text,
                AllOf(HasSubstr("script"), Not(HasSubstr("\x1b")), Not(HasSubstr("\x07")), Not(HasSubstr("\xc2\x9b"))));
    EXPECT_EQ(valid_utf8(text), text);
  }
}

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
