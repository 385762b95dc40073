#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "grader/course/case.hpp"
#include "grader/course/catalog.hpp"
#include "grader/course/expectation.hpp"
#include "grader/course/expression.hpp"
#include "grader/course/scaffold.hpp"

namespace warplab::course {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kManifest = R"(format = 1
function = "run_demo"
[cases]
parameters = ["n"]
hidden = [[3]]
counted = [[64]]
correctness = [[1]]
[[check]]
id = "tidy"
points = 70
limits = [{ counter = "global_load_sectors", per = "n", max = 2 }]
)";

template <class Action>
std::string refusal(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

class Course : public testing::Test {
 protected:
  Course() { scaffold(scratch / "labs", "demo"); }

  Lab load(std::string_view manifest) const {
    write_file(folder / "lab.toml", manifest);
    return load_lab(folder);
  }

  ScratchDirectory scratch;
  fs::path folder = scratch / "labs/demo";
};

TEST_F(Course, CommonChecksComeFirstAndHiddenCasesLast) {
  const Lab lab = load(kManifest);
  std::vector<std::string> ids, names;
  for (const Check& check : lab.checks) ids.push_back(check.id);
  for (const CaseSpec& spec : lab.cases) names.push_back(spec.name());
  EXPECT_THAT(ids, ElementsAre("build", "memory-safe", "race-free", "correct", "tidy"));
  EXPECT_THAT(names, ElementsAre("n = 1", "n = 64", "a hidden case"));
  EXPECT_EQ(lab.max_score(), 100);
}

TEST_F(Course, MistakesAreRefusedByLine) {
  const std::vector<std::array<std::string, 3>> mistakes = {
      {"points = 70", "pionts = 70", "lab.toml:10: unknown key 'pionts'. Did you mean 'points'?"},
      {"max = 2", "maximum = 2", "lab.toml:11: unknown key 'maximum'"},
      {"[cases]", "colour = 1\n[cases]", "lab.toml:3: unknown key 'colour'"},
      {"format = 1", "format = 2\nnovelty = 1", "lab.toml:1: this lab is in format 2"},
      {"format = 1", "", "format = 1"},
      {"points = 70", "points = \"70\"", "lab.toml:10: `points` must be a whole number"},
      {"points = 70", "points = -1", "lab.toml:10: `points` must be from 0"},
      {"points = 70", "", "needs the key `points`"},
      {"load_sectors", "load_sector", "Did you mean 'global_load_sectors'?"},
      {", max = 2", "", "lab.toml:11: a limit needs `max`, `min` or both"},
      {"max = 2", "max = nan", "`max` must be a number"},
      {"max = 2", "max = 2, min = 3", "nothing could pass"},
      {"[[1]]", "[[1, 2]]", "lab.toml:7: a case is [n], but this one has 2 values"},
      {"[[1]]", "[1]", "lab.toml:7: each item of `correctness` must be a list"},
      {"counted = [[64]]", "", "there are none"},
      {"\"tidy\"", "“tidy”", "lab.toml:9: this line has curly quotes"},
      {"\"tidy\"", "\"correct\"", "'correct' is built in"},
      {"points = 70", "points = 70\nneeds = [\"tidy\"]", "not another check of this lab"},
      {"points = 70", "points = 70\nexcused_by = [\"neat\"]", "`excused_by` names 'neat'"},
      {"{ counter", "{ counter = \"speed\", min = 0.2 }, { counter", "the size that `bench` gives"},
      {"per = \"n\"", "per = \"2 n\"", "lab.toml:11: '2 n' is not an expression"},
      {"per = \"n\"", "per = \"2 * launchs\"", "Did you mean 'launches'?"},
      {"per = \"n\"", "per = \"n - 64\"", "`per` must be above 0, but is 0 with n = 64"},
      {"max = 2", "max = 2, when = \"n < 64\"", "lab.toml:11: `when` is true of no case"},
      {"max = 2", "max = 2, when = \"launches > 1\"", "there is no parameter 'launches'"},
      {"per = \"n\"", "per = \"ideal_flops\"", "lab.toml:11: `ideal_flops` is what `flops` gives in [cases]"},
      {"[[1]]", "[[1]]\nflops = \"2 * m\"", "lab.toml:8: there is no parameter 'm'"},
      {"max = 2", "max = 2, zero_at = 1", "lab.toml:11: `zero_at` is where"},
      {"[[check]]", "[rules]\nneeded_instructions = [\"wmmma.mma\"]\n[[check]]",
       "lab.toml:9: there is no PTX instruction"},
      {"[[check]]", "[rules]\nbarred_headers = [\"<cub>\"]\n[[check]]", "lab.toml:9: name a header"},
      {"[[check]]", "[rules]\ninstruction_budget = \"100 * n\"\n[[check]]", "but is 100 with n = 1"},
      {"points = 70", "points = 70\nquestion = {}", "lab.toml:11: a question is a check of its own"},
      {"[[check]]", "[check]", "write [[...]]"},
      {"[cases]", "cards = [\"h1000\"]\n[cases]", "lab.toml:3: "},
      {"run_demo", "run demo", "plain C++ name"},
      {"points = 70", "points = 70\n\"\\u001b[2J\" = 1", "unknown key '\\x1b[2J'"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(refusal([&] { load(replace_all(kManifest, mistake[0], mistake[1])); }), HasSubstr(mistake[2]));
  }
}

TEST_F(Course, HowTheManifestWasSavedChangesNothing) {
  const std::string clean = content_hash(load(kManifest));
  std::string utf16 = "\xff\xfe";
  for (const char c : kManifest) utf16 += {c, '\0'};
  EXPECT_EQ(content_hash(load(utf16)), clean);
  EXPECT_EQ(content_hash(load("\xef\xbb\xbf" + replace_all(kManifest, "\n", "\r\n"))), clean);
  EXPECT_EQ(load("title = \"caf\xe9\"\n" + std::string(kManifest)).title, "café");
}

TEST_F(Course, TheHashFollowsWhatDecidesAGrade) {
  Lab lab = load(kManifest);
  const std::string first = content_hash(lab);
  write_file(lab.source(), "// a student's work");
  EXPECT_EQ(content_hash(lab), first);
  override_points(lab, "tidy=5");
  const std::string second = content_hash(lab);
  EXPECT_NE(second, first);
  EXPECT_EQ(lab.max_score(), 35);
  write_file(lab.cases_source(), "// other cases");
  const std::string third = content_hash(lab);
  EXPECT_NE(third, second);
  write_file(lab.data() / "sets/a.txt", "1");
  EXPECT_NE(content_hash(lab), third);
  for (const char* bad : {"tidy", "tidy=", "tidy=-1", "tidy=1.5", "neat=1"}) {
    EXPECT_THROW(override_points(lab, bad), Error) << bad;
  }
}

TEST_F(Course, TheCatalogPrefersTheUsersFiles) {
  write_file(scratch / "labs/transpose/transpose.cu", "// a student's copy");
  const Catalog catalog(scratch.path());
  ASSERT_EQ(catalog.labs().size(), 2U);
  EXPECT_FALSE(catalog.find("demo").bundled);
  EXPECT_EQ(catalog.find(folder.string() + "/").name, "demo");
  EXPECT_TRUE(is_within(catalog.working_file(catalog.find("transpose")), scratch.path()));
  EXPECT_FALSE(is_within(catalog.working_file(catalog.find("offset-copy")), scratch.path()));
  EXPECT_THAT(refusal([&] { catalog.find("tranpsose"); }), HasSubstr("Did you mean 'transpose'?"));
  EXPECT_THAT(refusal([&] { catalog.find("transpose.cu"); }), HasSubstr("is a file, not a lab"));
  EXPECT_THAT(refusal([&] { return Catalog(scratch / "handouts"); }), HasSubstr("no labs in"));
}

TEST_F(Course, ScaffoldingOverwritesNothing) {
  write_file(scratch / "handouts/second.md", "mine");
  EXPECT_THAT(refusal([&] { scaffold(scratch / "labs", "second"); }), HasSubstr("already exists"));
  EXPECT_EQ(read_file(scratch / "handouts/second.md"), "mine");
  EXPECT_FALSE(fs::exists(scratch / "labs/second"));
  EXPECT_THROW(scaffold(scratch / "labs", "../outside"), Error);
}

TEST_F(Course, ExpectationsComeFromLeadingComments) {
  const Lab lab = load(kManifest);
  const Expectation expected =
      read_expectation(lab, "a.cu", "// score: 30\n// fails: tidy, correct\n// says: a: b\nint x;\n// score: 5\n");
  EXPECT_EQ(expected.score, 30);
  EXPECT_THAT(*expected.fails, ElementsAre("tidy", "correct"));
  EXPECT_THAT(expected.says, ElementsAre("a: b"));
  EXPECT_THAT(refusal([&] { read_expectation(lab, "a.cu", "\n// fails: neat"); }), HasSubstr("a.cu:2: "));
}

TEST_F(Course, CasesAreSeededAndMisuseIsReported) {
  const Lab lab = load(kManifest);
  write_file(lab.cases_source(), R"(#include <warplab/lab.hpp>
    void f(const float*, float*, short);
    void warplab::make_case(Case& c) {
      const int64_t n = c.parameter("n");
      if (n == 1) c.parameter("m");
      const auto in = c.input<float>("in", n, Halo{2});
      const auto out = c.output<float>("out", n);
      out[0] = in[n == 2 ? 4 : -2];
      if (n != 3) c.job(4, 4);
      c.call<decltype(f)>(in, out, n);
    })");
  const CaseMaker maker(lab);
  const auto make = [&](int64_t n, uint64_t seed) { return maker.make({{{"n", n}}}, seed); };
  const Case task = make(5000, 1);
  const Bytes& inputs = task.buffers[0].before;
  EXPECT_EQ(std::memcmp(inputs.data(), make(5000, 1).buffers[0].before.data(), inputs.size()), 0);
  EXPECT_NE(std::memcmp(inputs.data(), make(5000, 2).buffers[0].before.data(), inputs.size()), 0);
  EXPECT_EQ(task.buffers[0].elements(), 5004U);
  EXPECT_EQ(task.arguments[2].bits, 5000U);
  for (size_t i = 0; i < 5000; ++i) {
    float input = 0, poison = 0;
    std::memcpy(&input, inputs.data() + 4 * i, 4);
    std::memcpy(&poison, task.buffers[1].before.data() + 4 * i, 4);
    ASSERT_TRUE(std::isfinite(input) && std::isnan(poison)) << i;
  }
  EXPECT_THAT(refusal([&] { make(-1, 1); }),
              HasSubstr("cases.cpp:6: making n = -1: the buffer 'in' has a negative size"));
  EXPECT_THAT(refusal([&] { make(1, 1); }), HasSubstr("no parameter 'm'"));
  EXPECT_THAT(refusal([&] { make(2, 1); }), HasSubstr("cases.cpp:8: making n = 2: index 4 is outside"));
  EXPECT_THAT(refusal([&] { make(3, 1); }), HasSubstr("c.job("));
  EXPECT_THAT(refusal([&] { make(70000, 1); }), HasSubstr("does not fit"));
  EXPECT_THAT(refusal([&] { make(int64_t{1} << 62, 1); }), HasSubstr("over 2 GiB"));
}

TEST_F(Course, CasesReadFilesAndHaveCheckersAndMayCrash) {
  const Lab lab = load(kManifest);
  write_file(lab.data() / "digits.txt",
             "\xef\xbb\xbf"
             "7\r\n");
  write_file(lab.data() / "grey.pgm", "P5 2 1 255 AB");
  write_file(lab.cases_source(), R"(#include <vector_types.h>
    #include <warplab/lab.hpp>
    int f(const float4*, int*);
    void warplab::make_case(Case& c) {
      const int64_t n = c.parameter("n");
      const auto in = c.host_input<float4>("in", n);
      const auto out = c.output<int>("out", 1);
      out[0] = 1000 / (n - 1) + c.text(n == 2 ? "../lab.toml" : "digits.txt")[0] + c.image<uchar3>("grey.pgm")[1].y;
      if (n != 3) c.returned<int>("count");
      if (n == 4) *reinterpret_cast<volatile int*>(n) = 0;
      c.job(0, 4);
      c.call<decltype(f)>(in, out);
    }
    void warplab::check_case(Outcome& o) {
      const auto out = o.after<int>("out");
      if (out[0] < 0) o.reject("%d is negative.", out[0]);
      out[out[0]];
    })");
  const CaseMaker maker(lab);
  const auto make = [&](int64_t n) { return maker.make({{{"n", n}}}, 1); };
  const Case empty = make(0);
  EXPECT_EQ(empty.buffers[0].elements(), 0U);
  int expected = 0;
  std::memcpy(&expected, empty.buffers[1].after.data(), sizeof expected);
  EXPECT_EQ(expected, -1000 + '7' + 'B');
  EXPECT_EQ(make(5).buffers[0].elements(), 20U);
  EXPECT_THAT(refusal([&] { make(2); }), HasSubstr("cases.cpp:8: making n = 2: the lab's data/ folder has no file"));
  EXPECT_THAT(refusal([&] { make(3); }), HasSubstr("c.returned"));
  EXPECT_THAT(refusal([&] { make(4); }), HasSubstr("cases.cpp:10: making n = 4: it crashed"));

  const auto judge = [&](int value) { return empty.rejection({{}, std::as_bytes(std::span(&value, 1)), {}}); };
  EXPECT_EQ(judge(0), std::nullopt);
  EXPECT_EQ(judge(-2), "-2 is negative.");
  EXPECT_THAT(refusal([&] { judge(9); }), HasSubstr("cases.cpp:17: checking n = 0: index 9 is outside"));
}

TEST(Expression, IsArithmeticAsInC) {
  const Lookup lookup = [](const std::string& name) { return name == "n" ? 100 : 3; };
  const std::vector<std::pair<std::string, double>> values = {
      {"2 + 3 * n", 302},          {"n - 1 - 2", 97},
      {"n / 8 / 2", 6.25},         {"-(n + 1)", -101},
      {"ceil(n / 32)", 4},         {"min(n, max(1, minutes))", 3},
      {"1e3 + n % 7", 1002},       {"n / 0", 0},
      {"log2(8) + sqrt(n)", 13},   {"n >= 100 && k != 3", 0},
      {"n < 1 || inflow == 3", 1}, {"n-1", 99}};
  for (const auto& [text, value] : values) EXPECT_EQ(evaluate(text, lookup), value) << text;
  for (const char* text : {"", "2n", "n ^ 2", "(n", "n = 1", "1,024", "pow(n, 2)"})
    EXPECT_EQ(evaluate(text, lookup), std::nullopt) << text;
  EXPECT_EQ(evaluate(std::string(100'000, '('), lookup), std::nullopt);
  EXPECT_EQ(join(names_in("m * ceil(n / m)"), " "), "m n");
}

}  // namespace
}  // namespace warplab::course
