#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/diagnosis/examples.hpp"
#include "grader/grading/explain.hpp"
#include "grader/grading/result.hpp"
#include "grader/profiling/profile.hpp"
#include "grader/report/check.hpp"
#include "grader/report/profile.hpp"
#include "grader/report/speed.hpp"
#include "grader/report/test_profile.hpp"

namespace warplab::report {
namespace {

using device::AccessKind;
using examples::launch_of;
using examples::strided;
using grading::Status;
using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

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

TEST(CheckText, RefersOnceToAFaultThatItHasExplained) {
  grading::Result result = strided_stores();
  std::vector<diagnosis::Diagnosis>& found = result.checks[1].diagnoses;
  found = {{diagnosis::Pattern::stride, {"a.cu", 1}, "Reads."},
           {diagnosis::Pattern::stride, {"a.cu", 2}, "Reads."},
           {diagnosis::Pattern::stride, {"a.cu", 2}, "Writes."},
           {diagnosis::Pattern::read_again, {"a.cu", 2}, "Twice."}};
  result.checks.push_back(result.checks[1]);
  result.checks.back().id = "one-pass";
  EXPECT_THAT(check_text(result, {}), HasSubstr("n = 32000.\n    a.cu:1 and 2: Stride, as under coalesced-stores.\n"
                                                "    a.cu:2: Data read again, as under coalesced-stores.\n\n"));
}

TEST(EveryRendering, ShortensALibrarysNamesExceptForScripts) {
  const auto name_of = [](int size) {
    return warplab::format("shop::fold<shop::Reader<float, float>, shop::Writer<float, float>, {}>", size);
  };
  grading::Result result = strided_stores();
  std::vector<record::KernelInfo> defined;
  result.kernels.clear();
  for (int size = 0; size < 100; ++size) {
    defined.push_back(
        {.name = name_of(size) + "(" + std::string(100, 'T') + ")", .mangled = name_of(size), .where = {"a.cu", 1}});
    result.kernels.push_back({defined.back(), size < 2 ? 1U : 0U});
  }
  result.kernels.push_back({{.name = "lib::probe()", .where = {"/usr/include/lib.cuh", 7}}, 0});
  const device::Finding finding{.where = {"a.cu", 2}, .message = "The kernel `" + name_of(1) + "` races."};
  result.hazards = {{finding, "", defined[1].name, "n = 1"}};
  const auto first = launch_of({{strided(4)}}), second = launch_of({{strided(4)}});
  first->kernel = defined[0];
  second->kernel = defined[1];
  second->report.findings = {finding};
  profiling::Profile profile = profile_of({first, second});
  profile.kernels = defined;

  for (const std::string& text : {check_text(result, {}), profile_text(profile, {}, {})}) {
    EXPECT_THAT(text, AllOf(HasSubstr("fold<…> (98 instantiations): defined"), HasSubstr(" in fold<…, 1>"),
                            Not(HasSubstr("Reader"))));
  }
  for (const std::string& text : {check_json(result), profile_json(profile, {}), profile_csv(profile, {})})
    EXPECT_THAT(text, HasSubstr(defined[1].name));
}

TEST(Comparison, CallsACardOfOnesOwnByItsName) {
  grading::BenchResult bench;
  bench.call.card = cards::find_card("h100");
  bench.call.card.id = "mine.toml";
  bench.call.card.name = "Lab GPU";
  const comparison::Version version = comparison::version_of(bench);
  const comparison::Comparison compared{.lab = "transpose", .versions = {version, version}};
  EXPECT_THAT(comparison_text(compared, {}), HasSubstr("Lab GPU (mine.toml)\n"));
  EXPECT_EQ(json::parse(comparison_json(compared))["files"][0]["device"], "mine.toml");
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

}  // namespace
}  // namespace warplab::report
