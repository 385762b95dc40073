#include "grader/analysis/audience.hpp"

#include "grader/analysis/test_stage.hpp"

namespace warplab::analysis {
namespace {

/// It is on for launches of this many blocks.
template <uint64_t kBlocks>
struct BranchCounter final : Observer {
  bool begin(const Context& context) override { return context.scene.blocks == kBlocks; }
  void branch(const Branch& /*branch*/) override { ++branches; }
  void merge(BranchCounter& other) { branches += other.branches; }
  int branches = 0;
};

TEST(Audience, TellsAndMergesOnlyThoseThatAreOn) {
  Stage<Audience<BranchCounter<1>, BranchCounter<2>>> first(2), second(2), neither(3);
  EXPECT_TRUE(first.observer.hears_branches());
  EXPECT_FALSE(neither.observer.hears_branches());
  EXPECT_FALSE(first.observer.hears_local());
  for (auto* stage : {&first, &second}) stage->observer.tell([](auto& observer) { observer.branch({}); });
  first.observer.merge(second.observer);
  EXPECT_EQ(first.observer.get<BranchCounter<1>>().branches, 0);
  EXPECT_EQ(first.observer.get<BranchCounter<2>>().branches, 2);
}

}  // namespace
}  // namespace warplab::analysis
