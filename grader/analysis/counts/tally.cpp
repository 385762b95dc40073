#include "grader/analysis/counts/tally.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace warplab::analysis {

Tally::Tally(device::Space space, AccessKind kind, uint32_t width, bool bulk)
    : bulk_(bulk), site_{.space = space, .kind = kind, .width = width} {}

bool Tally::add(const Shape& shape, Address base, Mask counted, uint32_t times) {
  settle();
  if (std::exchange(shape_, shape.serial) != shape.serial) known_.reset();
  // Moving a request by whole lines, or in shared memory by whole words, changes none of its counts, unless it is an
  // atomic over several lines.
  const bool global = site_.space == device::Space::global;
  phase_mask_ = shape.low == shape.high ? 0 : global ? device::kLineBytes - 1 : 3;
  // Nor does moving it within the access that ptxas widened it to.
  phase_mask_ &= ~(site_.width - 1);
  last_phase_ = base & phase_mask_;
  repeats_ = times;
  if (known_[last_phase_]) return false;

  WarpAccess access{site_.kind, site_.width, counted};
  for (int lane = 0; lane < kWarpSize; ++lane) {
    access.addresses[lane] = (base + shape.offsets[lane]) & ~Address{site_.width - 1};
  }
  const Cost cost = bulk_ ? bulk_cost(access) : global ? global_cost(access) : shared_cost(access);
  costs_[last_phase_] = cost;
  known_[last_phase_] = true;
  if (site_.kind == AccessKind::atomic && cost.lines > 1) shape_ = 0;
  const int rank = cost.excess() * (kWarpSize + 1) + cost.lanes;
  return std::exchange(worst_rank_, std::max(worst_rank_, rank)) < rank;
}

void Tally::settle() {
  const uint64_t times = std::exchange(repeats_, 0);
  if (times == 0) return;
  const Cost cost = costs_[last_phase_];
  site_.requests += times;
  site_.active_lanes += times * cost.lanes;
  site_.bytes += times * cost.bytes;
  site_.sectors += times * cost.sectors;
  site_.lines += times * cost.lines;
  site_.wavefronts += times * cost.wavefronts;
  site_.ideal += times * cost.ideal;
}

void Tally::merge(Tally& other) {
  const device::Site& more = other.site();
  site_.add(more);
  const auto order = [](int rank, const device::Dim3& block) { return std::tuple(-rank, block.z, block.y, block.x); };
  if (order(other.worst_rank_, more.worst.block) < order(worst_rank_, site_.worst.block)) {
    worst_rank_ = other.worst_rank_;
    site_.worst = more.worst;
  }
}

}  // namespace warplab::analysis
