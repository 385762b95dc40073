#include "grader/analysis/unwritten/unwritten.hpp"

#include <random>

#include "grader/analysis/test_stage.hpp"

namespace warplab::analysis {
namespace {

TEST(Unwritten, WarnsOfTheFirstLaneThatReadsWhatNobodyWrote) {
  Stage<Unwritten> stage;
  ByteSet defined(stage.data.size);
  defined.add(0, 40);
  stage.data.defined = &defined;
  stage.switch_to(0);
  stage.touch(stage.data, kStore, 11, 1, 0b11);
  stage.touch(stage.data, kLoad, 0, 1, 0b1'1011'1111'1111);
  stage.touch(stage.data, kLoad, 0);
  stage.touch(stage.data, {.kind = AccessKind::atomic, .role = Role::atomic, .overwrites = true}, 50, 0);
  stage.touch(stage.data, kAtomic, 50, 1, 0b11);
  EXPECT_FALSE(defined.has_any(44, 4)) << "the launch may yet be undone";
  const std::vector<device::Finding> findings = stage.finish().findings;
  ASSERT_EQ(findings.size(), 2);
  EXPECT_EQ(std::pair(findings[0].where.line, findings[0].offset), std::pair(3, int64_t{40}));
  EXPECT_EQ(std::pair(findings[1].where.line, findings[1].offset), std::pair(5, int64_t{204}));
  EXPECT_TRUE(defined.has_any(44, 4));
}

TEST(ByteSet, HasWhatWasAddedToItOrToASetThatItTook) {
  constexpr uint64_t kSize = 300;
  std::mt19937 random(4);
  for (int trial = 0; trial < 100; ++trial) {
    ByteSet set(kSize), other(kSize);
    std::vector<bool> expected(kSize);
    for (int step = 0; step < 12; ++step) {
      for (ByteSet* to : {&set, &other}) {
        const uint64_t offset = random() % 4 ? random() % kSize : 0, size = std::min(random() % 90, kSize - offset);
        to->add(offset, size);
        std::fill_n(expected.begin() + offset, size, true);
      }
      set.take(other);
      for (uint64_t i = 0; i < kSize; ++i) ASSERT_TRUE(set.has_any(i, 1) == expected[i] && !other.has_any(i, 1)) << i;
      ASSERT_EQ(set.is_full(), std::count(expected.begin(), expected.end(), false) == 0);
    }
  }
}

}  // namespace
}  // namespace warplab::analysis
