#include "grader/analysis/footprints/footprints.hpp"

#include <random>
#include <set>

#include "grader/analysis/test_stage.hpp"

namespace warplab::analysis {
namespace {

TEST(Footprints, CountEachSectorOnceAcrossThreads) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 50; ++trial) {
    Stage<Footprints> first, second;
    std::array<std::set<uint64_t>, 2> sectors;  // Read, written.
    for (int i = 0; i < 20; ++i) {
      const bool stores = random() % 2;
      AccessSite site = stores ? kStore : kLoad;
      site.width = 1U << random() % 5;
      const uint64_t start = random() % 700, stride = random() % 10;
      const Mask lanes = random() % 2 ? kAllLanes : random() | 1;
      (i % 2 ? first : second).touch(first.data, site, start, stride, lanes);
      for (const int lane : Lanes(lanes)) sectors[stores].insert((start + lane * stride) * site.width / 32);
    }
    first.touch(first.tile(), kStore, 0);
    first.observer.merge(second.observer);
    const std::vector<device::Footprint> found = first.finish().footprints;
    ASSERT_EQ(found.size(), 1);
    ASSERT_EQ(found[0].read_sectors, sectors[0].size());
    ASSERT_EQ(found[0].written_sectors, sectors[1].size());
  }
}

}  // namespace
}  // namespace warplab::analysis
