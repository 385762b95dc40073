#include <gmock/gmock.h>

#include "common/text.hpp"
#include "grader/course/common_checks.hpp"
#include "grader/grading/judge.hpp"
#include "grader/grading/mismatch.hpp"
#include "grader/grading/pictures.hpp"
#include "grader/grading/verify.hpp"

namespace warplab::grading {
namespace {

using testing::HasSubstr;

/// A check of 100 points with this limit, on cases with these values of `skew` and of the flops.
CheckResult judged(const course::Limit& limit, const std::vector<std::pair<int64_t, uint64_t>>& cases) {
  course::Lab lab{.checks = course::common_checks()};
  lab.checks.push_back({.id = "own", .points = 100, .limits = {limit}});
  Evidence evidence;
  for (const auto& [skew, flops] : cases) {
    CountedCase& call = evidence.counted.emplace_back();
    call.parameters = {{"n", 10}, {"skew", skew}};
    call.totals.counters[device::Counter::fp32_flops] = flops;
  }
  return judge(lab, evidence).back();
}

TEST(OwnLimits, PartialCreditFallsInAStraightLine) {
  const course::Limit most{.counter = "fp32_flops", .per = "2 * n * n", .max = 1, .zero_at = 5};
  for (const auto& [flops, points] : {std::pair{200, 100}, {201, 99}, {400, 75}, {999, 0}, {5000, 0}}) {
    EXPECT_EQ(judged(most, {{0, flops}}).points, points) << flops;
  }
  EXPECT_EQ(judged(most, {{0, 400}}).status, Status::fail);
  EXPECT_THAT(judged(most, {{0, 400}}).message, HasSubstr("2.00 times `2 * n * n`, which is 200"));

  const course::Limit range{.counter = "fp32_flops", .min = 100, .max = 200, .zero_at = 50};
  EXPECT_EQ(judged(range, {{0, 60}}).points, 20);
  EXPECT_EQ(judged(range, {{0, 201}}).points, 0);
}

TEST(OwnLimits, WhenChoosesTheCases) {
  const course::Limit limit{.counter = "fp32_flops", .max = 10, .when = "skew == 1", .message = "Do less."};
  EXPECT_EQ(judged(limit, {{0, 99}, {1, 10}}).status, Status::pass);
  EXPECT_THAT(judged(limit, {{0, 1}, {1, 11}}).message, HasSubstr("the limit is 10. Do less"));
  EXPECT_EQ(judged(limit, {{0, 99}}).status, Status::skipped);
}

TEST(Seeds, AMarginIsThinOnlyIfItVariesByAGoodPartOfItself) {
  const auto thin = [](uint64_t first, uint64_t second) {
    Spread spread;
    for (const uint64_t flops : {first, second})
      spread.add({.checks = {judged({.counter = "fp32_flops", .max = 100}, {{0, flops}})}});
    return join(spread.too_thin(), "");
  };
  EXPECT_EQ(thin(100, 100), "");
  EXPECT_EQ(thin(80, 82), "");
  EXPECT_THAT(thin(95, 98), HasSubstr("from +2.00% to +5.00%"));

  Spread spread;
  spread.add({.tolerance_use = {0.8, "out", "n = 1"}});
  EXPECT_THAT(join(spread.too_thin(), ""), HasSubstr("an error was 80% of it"));
}

TEST(Questions, AnswersAreReadAsPeopleTypeThem) {
  const auto mark = [](const std::string& code, const std::string& counter = "launches") {
    return mark_answer("q", {.counter = counter}, {"a.cu", "a.cu", code}, {4096, device::Bound::l1, "4,096"});
  };
  for (const char* code : {"// answer q: 4096", "int x;  //Answer Q = 4,096 sectors", "/* answer q: 4096.0 */",
                           "// answer q: ?\n// answer q: 4_096  // 128 * 32"}) {
    EXPECT_TRUE(mark(code).right) << code;
  }
  EXPECT_EQ(mark("// answer q: 4095").message, "4095 is too low");
  EXPECT_THAT(mark("// answer q: 40,96").message, HasSubstr("not a plain number"));
  EXPECT_THAT(mark("// answer q: 4096 * 2").message, HasSubstr("not a plain number"));
  EXPECT_THAT(mark("// answer q2: 4096").message, HasSubstr("No answer yet"));
  EXPECT_THAT(mark("// answer q: 1\n// answer q: 4096").message, HasSubstr("different answers"));
  EXPECT_TRUE(mark("// answer q: Shared memory", "bound").right);
  EXPECT_FALSE(mark("// answer q: DRAM", "bound").right);
  EXPECT_THAT(mark("// answer q: memory", "bound").message, HasSubstr("Choose from dram"));
}

template <class T>
course::Buffer expecting(abi::Element element, const std::vector<T>& before, const std::vector<T>& after) {
  return {.name = "out",
          .element = element,
          .element_size = sizeof(T),
          .cols = static_cast<int64_t>(after.size()),
          .start = abi::Start::poison,
          .before = course::Bytes(std::as_bytes(std::span(before))),
          .after = course::Bytes(std::as_bytes(std::span(after)))};
}

TEST(ElementTypes, HalvesAreNumbersAndVectorsNameTheirComponent) {
  course::Buffer halves = expecting<uint16_t>(abi::Element::floating, {0x7e00, 0x7e00}, {0x3c00, 0xc000});
  halves.components = 2;
  const std::vector<uint16_t> found = {0x3c00, 0xc001};
  const WrongElement wrong = compare(halves, std::as_bytes(std::span(found))).value_or(Mismatch{}).examples.at(0);
  EXPECT_EQ(wrong.place + " " + wrong.expected + " " + wrong.actual, "out[0].y -2 -2.0019531");
  halves.tolerance.relative = 0.001;
  EXPECT_TRUE(is_right(halves, std::as_bytes(std::span(found))));
  halves.element = abi::Element::bfloat16;
  EXPECT_EQ(compare(halves, std::as_bytes(std::span(found))).value_or(Mismatch{}).examples.at(0).actual, "-2.015625");
}

TEST(ElementTypes, APixelWithinToleranceIsRightEvenIfItsPoisonWasTheAnswer) {
  course::Buffer pixels = expecting<uint8_t>(abi::Element::unsigned_integer, {7, 1, 1}, {7, 100, 200});
  pixels.tolerance.absolute = 1;
  pixels.picture.emplace();
  const std::vector<uint8_t> found = {8, 99, 0};
  const std::vector<Picture> pictures = pictures_of(pixels, std::as_bytes(std::span(found)));
  ASSERT_EQ(pictures.size(), 3U);
  EXPECT_EQ(pictures[0].rgb, (std::vector<uint8_t>{8, 8, 8, 99, 99, 99, 0, 0, 0}));
  EXPECT_EQ(pictures[2].rgb, (std::vector<uint8_t>{0, 0, 0, 0, 0, 0, 255, 225, 0}));
  EXPECT_FALSE(is_right(pixels, std::as_bytes(std::span(found))));
  pixels.compared = 2;
  EXPECT_TRUE(is_right(pixels, std::as_bytes(std::span(found))));
}

}  // namespace
}  // namespace warplab::grading
