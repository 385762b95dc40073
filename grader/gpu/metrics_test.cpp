#include "grader/gpu/metrics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/files.hpp"
#include "grader/gpu/cupti.hpp"

namespace warplab::gpu {
namespace {

/// Tests with the toolkit's real CUPTI: its host API needs no GPU.
class RealCupti : public testing::Test {
 protected:
#ifdef __SANITIZE_ADDRESS__
  void SetUp() override { GTEST_SKIP() << "CUPTI uses RTLD_DEEPBIND, which AddressSanitizer refuses"; }
#endif

  static Cupti load() {
    return Cupti(fs::weakly_canonical(find_on_path("nvcc").value_or("/usr/local/cuda/bin/nvcc")).parent_path() / "..");
  }
};

/// CUPTI lists Maxwell, Pascal, Volta and their Tegras too, but has no range profiler for them.
bool is_before_turing(std::string_view chip) {
  constexpr std::array kFamilies = {"GM", "GP", "GV", "T1", "T21"};
  return std::any_of(kFamilies.begin(), kFamilies.end(), [&](const char* family) { return chip.starts_with(family); });
}

TEST_F(RealCupti, EveryChipFromTuringOnHasAllOurMetrics) {
  const Cupti cupti = load();
  CUpti_Profiler_Host_GetSupportedChips_Params chips{CUpti_Profiler_Host_GetSupportedChips_Params_STRUCT_SIZE};
  cupti.check(
      cupti.library.find<decltype(cuptiProfilerHostGetSupportedChips)>("cuptiProfilerHostGetSupportedChips")(&chips));
  std::set<std::string_view> tried;
  for (const std::string_view chip : std::span(chips.ppChipNames, chips.numChips)) {
    if (is_before_turing(chip)) continue;
    EXPECT_NO_THROW(MetricPlan(cupti, chip.data(), nullptr, metric_names())) << chip;
    tried.insert(chip);
  }
  EXPECT_GE(tried.size(), 15U);
  // Those of sm_100, and of the RTX 50 series, which is sm_120.
  if (CUDA_VERSION < 12080) return;
  for (const char* chip : {"GB100", "GB202", "GB203", "GB205"}) EXPECT_TRUE(tried.contains(chip)) << chip;
}

TEST_F(RealCupti, OnlyChipsWithStmatrixAreAskedForItsWavefronts) {
  const Cupti cupti = load();
  const auto asks = [&](const char* chip) {
    const MetricPlan plan(cupti, chip, nullptr, metric_names());
    return std::any_of(plan.measured().begin(), plan.measured().end(),
                       [](std::string_view metric) { return metric.ends_with("_stsm.sum"); });
  };
  EXPECT_TRUE(asks("GH100"));
  EXPECT_FALSE(asks("GA100"));
}

TEST_F(RealCupti, ANameThatAChipLacksIsRefused) {
  const Cupti cupti = load();
  EXPECT_THROW(MetricPlan(cupti, "GH100", nullptr, {"l1tex__no_such_counter.sum"}), Unavailable);
}

TEST(Metrics, RequestsThatTouchNoLineWereNotMeasured) {
  std::vector<double> values(metric_names().size());
  EXPECT_TRUE(counters_from(values));
  values[0] = 512;
  EXPECT_FALSE(counters_from(values));
}

TEST(Metrics, OnlyWholeNumbersAreCounts) {
  std::vector<double> values(metric_names().size(), 3);
  EXPECT_EQ(counters_from(values).value()[device::Counter::global_atomic_requests], 6U);
  for (const double bad : {std::nan(""), HUGE_VAL, -1.0, 2.5}) {
    values[4] = bad;
    EXPECT_FALSE(counters_from(values)) << bad;
  }
  values.back() = std::nan("");
  EXPECT_EQ(readings_from(values).size(), kReadingMetrics.size() - 1);
}

}  // namespace
}  // namespace warplab::gpu
