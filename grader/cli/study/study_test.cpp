#include <gmock/gmock.h>

#include <thread>

#include "common/error.hpp"
#include "common/files.hpp"
#include "grader/cli/study/changes.hpp"
#include "grader/cli/study/completion.hpp"
#include "grader/cli/study/handout_page.hpp"
#include "grader/cli/study/markdown.hpp"
#include "grader/cli/study/progress.hpp"
#include "grader/cli/study/watched_file.hpp"

namespace warplab::cli {

Command root_command() {
  const Option lab{.name = "LAB", .takes = Takes::lab};
  return {.subcommands = {{.name = "check",
                           .options = {lab,
                                       {.name = "FILE", .takes = Takes::file},
                                       {.name = "--backend", .choices = {"auto", "gpu"}},
                                       {.name = "--labs", .takes = Takes::folder},
                                       {.name = "--quiet", .takes = Takes::nothing}}},
                          {.name = "lab", .subcommands = {{.name = "new"}, {.name = "verify", .options = {lab}}}},
                          {.name = "clandestine", .hidden = true}}};
}

namespace study {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Progress, KeepsWhatWasStored) {
  const ScratchDirectory folder;
  const ProgressStore store(folder / "state");
  EXPECT_FALSE(store.load("lab").best);
  store.update("lab", [](Standing& standing) {
    standing = {.best = 45,
                .last = study::LastCheck{.score = 30, .checks = {{"a", "pass", ""}, {"b", "fail", "not UTF-8: \xff"}}},
                .hints_shown = {{"b", 2}}};
  });
  const Standing standing = store.load("lab");
  EXPECT_EQ(standing.best, 45);
  EXPECT_EQ(standing.last->first_failure()->id, "b");
  EXPECT_EQ(standing.hints_shown.at("b"), 2);
  EXPECT_FALSE(store.load("other").best);
}

TEST(Progress, SetsADamagedFileAside) {
  for (const char* damage : {"", "{\"format\": 1, \"be", "[]", R"({"format": 1, "best": "x", "hints_shown": {}})"}) {
    const ScratchDirectory folder;
    const ProgressStore store(folder.path());
    write_file(folder / "progress/lab.json", damage);
    EXPECT_FALSE(store.load("lab").best);
    store.update("lab", [](Standing& standing) { standing.best = 30; });
    EXPECT_EQ(store.load("lab").best, 30);
    EXPECT_EQ(read_file(folder / "progress/lab.json.damaged"), damage);
  }
}

TEST(Progress, LeavesALaterFormatAlone) {
  const ScratchDirectory folder;
  const std::string later = R"({"format": 2, "best": 100})";
  write_file(folder / "progress/lab.json", later);
  EXPECT_THROW(ProgressStore(folder.path()).update("lab", [](Standing&) {}), Error);
  EXPECT_EQ(read_file(folder / "progress/lab.json"), later);
}

TEST(Progress, LosesNoConcurrentUpdate) {
  const ScratchDirectory folder;
  const ProgressStore store(folder.path());
  const auto count = [&] {
    for (int i = 0; i < 20; ++i) store.update("lab", [](Standing& standing) { ++standing.hints_shown["a"]; });
  };
  std::thread other(count);
  count();
  other.join();
  EXPECT_EQ(store.load("lab").hints_shown.at("a"), 40);
}

TEST(Changes, NamesTheScoreTheChecksAndTheFigures) {
  const study::LastCheck before{
      .score = 45,
      .checks = {{"loads", "pass", ""}, {"stores", "fail", ""}, {"banks", "pass", ""}},
      .figures = {{"sectors", 1572864}, {"requests", 49152}, {"fill", 0.045}, {"speed", 0.18}}};
  const study::LastCheck after{.score = 75,
                               .checks = {{"loads", "pass", ""}, {"stores", "pass", ""}, {"banks", "fail", ""}},
                               .figures = {{"sectors", 196608}, {"requests", 49152}, {"fill", 0.97}, {"speed", 0.59}}};
  EXPECT_EQ(describe_changes(before, after, {}),
            "Since the last run: 45 → 75 points (+30)\n"
            "  ✓ stores now passes\n"
            "  ✗ banks now fails\n"
            "  fill  0.04 → 0.97\n"
            "  sectors  1,572,864 → 196,608\n"
            "  speed  0.18 → 0.59 (estimates)\n");
  EXPECT_EQ(describe_changes(after, after, {}), "Since the last run: still 75 points, and no count changed\n");
}

TEST(Changes, LooksPastARunThatDidNotBuild) {
  const study::LastCheck good{
      .score = 30, .checks = {{"build", "pass", ""}, {"correct", "pass", ""}}, .figures = {{"sectors", 9}}};
  const study::LastCheck slip{.checks = {{"build", "fail", ""}, {"correct", "skipped", ""}}};
  study::LastCheck better = good;
  better.figures["sectors"] = 8;
  EXPECT_EQ(describe_changes(slip, slip, {}), "Since the last run: still 0 points\n");
  EXPECT_EQ(describe_changes(baseline_after(good, slip), better, {}),
            "Since the last run: 0 → 30 points (+30)\n  ✓ build now passes\n  sectors  9 → 8\n");
}

TEST(WatchedFile, SeesEachKindOfSaveOnce) {
  const ScratchDirectory folder;
  const fs::path file = folder / "a.cu";
  write_file(file, "#include \"b.cuh\"\nint a;");
  write_file(folder / "b.cuh", "int b;");
  WatchedFile watched(file);
  const auto changes = [&] {
    int count = 0;
    for (int poll = 0; poll < 4; ++poll) count += watched.changed();
    return count;
  };
  EXPECT_EQ(changes(), 0);

  const auto stamp = fs::last_write_time(file);
  write_file(file, "#include \"b.cuh\"\nint c;");
  fs::last_write_time(file, stamp);
  EXPECT_EQ(changes(), 1) << "the same size and time stamp";

  write_file(folder / "b.cuh", "int d;");
  EXPECT_EQ(changes(), 1) << "a helper header";

  fs::rename(file, folder / "a.cu~");
  EXPECT_EQ(changes(), 0) << "moved away, as an editor does before it writes";
  write_file(file, "int ");
  EXPECT_FALSE(watched.changed()) << "half written";
  write_file(file, "int e;");
  EXPECT_EQ(changes(), 1);
}

std::vector<std::string> completed(const std::vector<std::string>& words) {
  const auto labs = [](const std::string& folder) { return std::vector<std::string>{"one" + folder, "two"}; };
  const Completions completions = complete(root_command(), words, labs);
  if (completions.kind == Takes::file) return {"<files>"};
  std::vector<std::string> texts;
  for (const Completions::Word& word : completions.words) texts.push_back(word.text);
  return texts;
}

TEST(Completion, FollowsTheCommandTable) {
  EXPECT_THAT(completed({}), ElementsAre("check", "lab"));
  EXPECT_THAT(completed({"c"}), ElementsAre("check"));
  EXPECT_THAT(completed({"lab", ""}), ElementsAre("new", "verify"));
  EXPECT_THAT(completed({"lab", "verify", "t"}), ElementsAre("two"));
  EXPECT_THAT(completed({"check", "--"}), ElementsAre("--backend", "--labs", "--quiet", "--help"));
  EXPECT_THAT(completed({"check", "--backend", ""}), ElementsAre("auto", "gpu"));
  EXPECT_THAT(completed({"check", "--backend", "=", "g"}), ElementsAre("gpu"));
  EXPECT_THAT(completed({"check", "--quiet", "--labs", "-here", "o"}), ElementsAre("one-here"));
  EXPECT_THAT(completed({"check", "--backend", "gpu", "two", ""}), ElementsAre("<files>"));
}

TEST(HandoutPage, EmbedsItsOwnFiguresAndLinksToOtherPages) {
  const ScratchDirectory folder;
  write_file(folder / "handouts/figures/a b.svg", "<svg/>");
  write_file(folder / "outside.svg", "secret");
  write_file(
      folder / "handouts/lab.md",
      "# A <lab>\n\n![in](<figures/a b.svg>) ![out](../outside.svg)\n\n"
      "[next](next.md#top) [far](https://example.org/x.md) `<img src=\"figures/a b.svg\">`\n\n|a|\n|---|\n|b|\n");
  const std::string page = handout_page(folder / "handouts/lab.md");
  EXPECT_THAT(page, HasSubstr("<title>A &lt;lab&gt;</title>"));
  EXPECT_THAT(page, HasSubstr("<img src=\"data:image/svg+xml,%3Csvg%2F%3E\""));
  EXPECT_THAT(page, Not(HasSubstr("secret")));
  EXPECT_THAT(page, HasSubstr("href=\"next.html#top\""));
  EXPECT_THAT(page, HasSubstr("href=\"https://example.org/x.md\""));
  EXPECT_THAT(page, HasSubstr("<code>&lt;img src=&quot;figures/a b.svg&quot;&gt;</code>"));
  EXPECT_THAT(page, HasSubstr("<td>b</td>"));
}

TEST(HandoutPage, BundledHandoutsNeedNoLibrary) {
  const std::string primer = read_file(fs::path(environment_value("WARPLAB_ROOT").value()) / "handouts/primer.md");
  ASSERT_TRUE(prerendered_markdown(primer));
  EXPECT_EQ(prerendered_markdown(primer), render_markdown(primer));
  EXPECT_FALSE(prerendered_markdown(primer + "edited"));
}

}  // namespace
}  // namespace study
}  // namespace warplab::cli
