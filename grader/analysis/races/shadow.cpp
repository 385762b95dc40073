#include "grader/analysis/races/shadow.hpp"

#include <algorithm>

namespace warplab::analysis {

void Shadow::add(Plane plane) {
  planes_[plane] = ZeroPages(plane_bytes(shift_));
  planes_[plane].expect_updates();
}

void Shadow::rebuild(uint32_t width, uint32_t generation) {
  const int shift = std::min(shift_, std::countr_zero(width));
  for (ZeroPages& plane : planes_) {
    if (!plane) continue;
    ZeroPages finer(plane_bytes(shift));
    const size_t cells = generation == generation_ ? plane_bytes(shift) / sizeof(Tag) : 0;
    for (size_t cell = 0; cell < cells; ++cell) {
      if (const Tag tag = plane.data<Tag>()[cell >> (shift_ - shift)]) finer.data<Tag>()[cell] = tag;
    }
    plane = std::move(finer);
  }
  shift_ = shift;
  generation_ = generation;
}

}  // namespace warplab::analysis
