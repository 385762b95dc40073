#include "grader/analysis/contention/contention.hpp"

#include "grader/analysis/test_stage.hpp"

namespace warplab::analysis {
namespace {

TEST(Contention, NamesAReadOfASumOnlyIfNoBarrierComesFirst) {
  constexpr AccessSite kAdd{.kind = AccessKind::atomic, .role = Role::atomic};
  for (const bool barrier : {false, true}) {
    Stage<Contention> stage(1, 2, {.take_turns = true});
    for (const uint32_t warp : {0, 1}) {
      stage.switch_to(0, warp);
      stage.touch(stage.tile(), kAdd, 0, 0);
    }
    if (barrier) stage.observer.barrier({0b11, 0b11});
    stage.switch_to(0, 0);
    stage.touch(stage.tile(), kAtomic, 0, 0, 1);
    const std::vector<device::SourceLine> named{{"", 2}, {"", 3}};
    EXPECT_EQ(stage.finish().contended, barrier ? std::vector<device::SourceLine>{} : named);
  }
}

}  // namespace
}  // namespace warplab::analysis
