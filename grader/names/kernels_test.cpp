#include "grader/names/kernels.hpp"

#include <gmock/gmock.h>

#include <random>

#include "common/format.hpp"
#include "common/unicode.hpp"

namespace warplab::names {
namespace {

std::string fold_rows(const std::string& rest) {
  return "shop::rows::fold<shop::rows::Reader<float, float>, shop::rows::Writer<float, float>, " + rest + ">";
}

TEST(KernelNames, AShortNameStaysAsItIs) {
  const KernelNames names({"lib::tile<float, 16>", "lib::tile<float, 32>"});
  EXPECT_EQ(names.brief("lib::tile<float, 16>"), "lib::tile<float, 16>");
}

TEST(KernelNames, ALongNameKeepsWhatTellsItApart) {
  const std::string narrow = fold_rows("4, true, (shop::Mode)0"), wide = fold_rows("32, true, (shop::Mode)1");
  const KernelNames names({narrow, wide, wide});
  EXPECT_EQ(names.brief(narrow), "fold<…, 4, …, (Mode)0>");
  EXPECT_EQ(names.briefly(wide + "<<<1, 2048>>> did not run"), "fold<…, 32, …, (Mode)1><<<1, 2048>>> did not run");
}

TEST(KernelNames, OneAloneKeepsWhatFits) {
  EXPECT_EQ(brief_kernel_name(fold_rows("4, (shop::Mode)0, 8")),
            "fold<Reader<float, float>, Writer<float, float>, 4, (Mode)0, …>");
  EXPECT_EQ(brief_kernel_name("(anonymous namespace)::each<shop::scale<float, 2>(float*, int)::{lambda(int)#1}>"),
            "each<lambda in scale>");
}

TEST(KernelNames, ThoseThatWouldBeAlikeAreNumbered) {
  const std::string first = fold_rows("Shape<1000, 1000, 1000, 1000, 1>");
  const std::string second = fold_rows("Shape<1000, 1000, 1000, 1000, 2>");
  const KernelNames names({second, first});
  EXPECT_EQ(names.brief(first), "fold<…, Shape<…>> #1");
  EXPECT_EQ(names.brief(second), "fold<…, Shape<…>> #2");
}

TEST(KernelNames, AListFoldsTemplatesAndCountsWhatItLeavesOut) {
  std::vector<ListedKernel> kernels = {{"tile<16>"}, {"copy", "(int*)"}, {"tile<32>"}, {fold_rows("1")}};
  const KernelNames names({fold_rows("1"), fold_rows("2")});
  EXPECT_EQ(names.list({kernels.back()}), "fold<…, 1>");
  kernels.push_back({fold_rows("2")});
  EXPECT_EQ(names.list(kernels), "tile<16>, tile<32>, copy(int*) and fold<…> (2 instantiations)");
  kernels.clear();
  for (int i = 10; i < 50; ++i) kernels.push_back({warplab::format("step_{}_of_the_long_pipeline", i)});
  for (int i = 0; i < 4; ++i) kernels.push_back({warplab::format("tile<{}>", i)});
  EXPECT_THAT(names.list(kernels), testing::EndsWith("step_15_of_the_long_pipeline and 38 more"));
  EXPECT_EQ(names.list({kernels.end() - 4, kernels.end()}), "tile<…> (4 instantiations)");
}

TEST(KernelNames, AnyTextComesOutShort) {
  const std::vector<std::string> pieces = {"<", ">", "(", ")", "::", ":", ", ", " ", "name", "é", "{lambda", "}"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string name = round % 2 == 0 ? "kernel<" : "";
    for (size_t count = random() % 60; count > 0; --count) name += pieces[random() % pieces.size()];
    const std::string brief = brief_kernel_name(name + ">");
    ASSERT_LE(brief.size(), 70U) << name;
    ASSERT_EQ(valid_utf8(brief), brief);
  }
}

}  // namespace
}  // namespace warplab::names
