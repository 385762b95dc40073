#include "grader/analysis/races/races.hpp"

#include "grader/analysis/test_stage.hpp"

namespace warplab::analysis {
namespace {

using testing::HasSubstr;

TEST(Races, NameBothLinesUnlessABarrierComesBetween) {
  for (const bool barrier : {false, true}) {
    Stage<Races> stage(1, 2);
    stage.switch_to(0, 0);
    stage.touch(stage.tile(), kStore, 0);
    stage.switch_to(0, 1);
    if (barrier) stage.observer.barrier({0b11, 0b11});
    stage.touch(stage.tile(), kLoad, 0);
    const std::vector<device::Finding> findings = stage.finish().findings;
    ASSERT_EQ(findings.size(), !barrier);
    if (barrier) continue;
    EXPECT_EQ(findings[0].where.line, 2);
    EXPECT_EQ(findings[0].other.line, 1);
    EXPECT_THAT(findings[0].message, HasSubstr("different warps"));
  }
}

}  // namespace
}  // namespace warplab::analysis
