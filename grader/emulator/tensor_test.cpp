// What the probes cannot record: the hazards of tensor-core instructions and of the copies that feed them.

#include <random>

#include "grader/emulator/ops/tensor_core.hpp"
#include "grader/emulator/test_bench.hpp"

namespace warplab::emulator {
namespace {

using enum device::Hazard;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class TensorCores : public TestBench {
 protected:
  TensorCores() : TestBench("tensor_kernels") {}
};

TEST_F(TensorCores, AFragmentsLoadNeedsABarrierLikeAnyOther) {
  EXPECT_THAT(hazards("square", 1, 64, 1), IsEmpty());
  EXPECT_THAT(output(2), ElementsAre(10, 1));
  EXPECT_THAT(hazards("square", 1, 64, 0), Contains(race));
}

TEST_F(TensorCores, AFragmentMustLieInItsBufferAndBeAligned) {
  EXPECT_THAT(hazards("copy_with_stride", 1, 32, 16), IsEmpty());
  EXPECT_EQ(output(256), [] {
    std::vector<int> all(256);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }());
  EXPECT_THAT(hazards("copy_with_stride", 1, 32, 18), ElementsAre(out_of_bounds));
  EXPECT_THAT(hazards("copy_with_stride", 1, 32, 15), ElementsAre(misaligned));
}

TEST_F(TensorCores, BlocksThatStoreOverlappingFragmentsRace) {
  reset(512);
  EXPECT_THAT(hazards("copy_with_stride", 2, 32, 16), Contains(race));
}

TEST_F(TensorCores, StmatrixIsAWrite) {
  EXPECT_THAT(hazards("store_rows", 1, 64, 1), IsEmpty());
  EXPECT_THAT(output(2), ElementsAre(31, 30));
  EXPECT_THAT(hazards("store_rows", 1, 64, 0), Contains(race));
}

TEST_F(TensorCores, TheWholeWarpMustTakePart) {
  EXPECT_THAT(hazards("copy_by_some_lanes", 1, 32, 32), IsEmpty());
  const device::LaunchReport report = run("copy_by_some_lanes", 1, 32, 16);
  EXPECT_EQ(report.outcome, device::Outcome::completed);
  ASSERT_FALSE(report.findings.empty());
  EXPECT_EQ(report.findings[0].where.line, line("load"));
  EXPECT_THAT(report.findings[0].message, HasSubstr("only 16 of its warp's 32 lanes"));
}

TEST_F(TensorCores, AllLanesMustNameOneMatrix) {
  const device::LaunchReport report = run("copy_from_own_address", 1, 32);
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_THAT(report.findings[0].message, HasSubstr("Thread 31 of block 0 gives another address"));
}

TEST_F(TensorCores, ABulkStoresSourceMustStayUntilItIsWaitedFor) {
  for (const int how : {1, 2}) {
    reset();
    EXPECT_THAT(hazards("reuse_after_bulk_store", 1, 32, how), IsEmpty());
    EXPECT_THAT(output(32), Each(7));
  }
  EXPECT_THAT(hazards("reuse_after_bulk_store", 1, 32, 0), ElementsAre(race));
  EXPECT_THAT(output(32), Each(8));
}

TEST_F(TensorCores, AnAsynchronousCopyMayWriteAsSoonAsItIsStarted) {
  EXPECT_THAT(hazards("fetch_ahead", 1, 64, 1), IsEmpty());
  EXPECT_THAT(output(1), ElementsAre(63 + 127 + 191));
  const device::LaunchReport report = run("fetch_ahead", 1, 64, 0);
  ASSERT_FALSE(report.findings.empty());
  EXPECT_EQ(report.findings[0].kind, race);
  EXPECT_THAT(report.findings[0].message, HasSubstr("as soon as it is started"));
}

TEST_F(TensorCores, ADiscardedLineHoldsPoison) {
  EXPECT_THAT(hazards("discard_line", 1, 1), IsEmpty());
  const std::vector<int> words = output(33);
  EXPECT_NE(words[31], 0);
  EXPECT_EQ(words[32], 0);
}

// One infinite sum sends a product down the path for any numbers, and must change no other sum.
TEST(TensorCoreArithmetic, IsTheSameInVectorsUpToTheEndsOfTheirRange) {
  using enum ptx::Element;
  std::mt19937 random(1);  // NOLINT(cert-msc*): the cases are to be the same every time.
  for (int trial = 0; trial < 400; ++trial) {
    const ops::Product product{trial % 2 == 0 ? bf16 : tf32, trial % 2 == 0 ? bf16 : tf32, f32, 2, 2};
    const uint32_t least = std::array{77U, 120U, 170U}[trial % 3], least_sum = 2 * least - 127 + random() % 16;
    const auto number = [&](uint32_t exponent) -> uint32_t {
      return random() % 4 == 0 ? 0 : (random() & 0x807f) | (exponent + random() % 8) << 7;
    };
    ops::ProductRegisters<uint32_t> quick{};
    for (int i = 0; i < 4 * kWarpSize; ++i) {
      for (uint32_t* word : {&quick.a[i % 4][i / 4], &quick.b[i % 4][i / 4]}) {
        *word = number(least) << 16;
        if (*word != 0 || product.a == bf16) *word |= number(least);
      }
      quick.sums[i % 4][i / 4] = number(least_sum) << 16;
    }
    ops::ProductRegisters<uint32_t> general = quick;
    general.sums[0][0] = 0x7f800000;
    ASSERT_TRUE(ops::multiply_ordinary_numbers(product, quick)) << trial;
    ops::multiply(product, general);
    general.sums[0][0] = quick.sums[0][0];
    ASSERT_EQ(general.sums, quick.sums) << trial;
  }
}

}  // namespace
}  // namespace warplab::emulator
