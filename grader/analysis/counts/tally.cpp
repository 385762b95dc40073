#include "grader/analysis/counts/tally.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace warplab::analysis {

Tally::Tally(device::Space space, AccessKind kind, uint32_t width, bool bulk, bool of_matrices)
    : bulk_(bulk), site_{.space = space, .kind = kind, .width = width, .of_matrices = of_matrices} {}

bool Tally::begin(Streak& streak, const Shape& shape, Address base, Mask counted) {
  // Moving a request by whole lines, or in shared memory by whole words, changes none of its counts, unless it is an
  // atomic over several lines.
  const bool global = site_.space == device::Space::global;
  uint32_t phase_mask = shape.low == shape.high ? 0 : global ? device::kLineBytes - 1 : 3;
  // Nor does moving it within the access that ptxas widened it to.
  phase_mask &= ~(site_.width - 1);
  streak = {shape.serial, phase_mask, static_cast<uint32_t>(base & phase_mask)};
  Known& known = known_[(shape.serial + streak.phase) % known_.size()];
  const uint64_t key = shape.serial * device::kLineBytes + streak.phase;
  cost_ = known.cost;
  if (known.shape_and_phase == key) return false;

  WarpAccess access{site_.kind, site_.width, counted};
  for (int lane = 0; lane < kWarpSize; ++lane) {
    access.addresses[lane] = (base + shape.offsets[lane]) & ~Address{site_.width - 1};
  }
  cost_ = bulk_ ? bulk_cost(access) : global ? global_cost(access) : shared_cost(access, site_.of_matrices);
  if (site_.kind == AccessKind::atomic && cost_.lines > 1) {
    streak.shape = 0;
  } else {
    known = {key, cost_};
  }
  const int rank = cost_.excess() * (kWarpSize + 1) + cost_.lanes;
  return std::exchange(worst_rank_, std::max(worst_rank_, rank)) < rank;
}

void Tally::end(Streak& streak) {
  const uint64_t times = std::exchange(streak, {}).length;
  const Cost cost = cost_;
  site_.requests += times;
  site_.active_lanes += times * cost.lanes;
  site_.bytes += times * cost.bytes;
  site_.sectors += times * cost.sectors;
  site_.lines += times * cost.lines;
  site_.wavefronts += times * cost.wavefronts;
  site_.ideal += times * cost.ideal;
}

void Tally::merge(const Tally& other) {
  const device::Site& more = other.site();
  site_.add(more);
  const auto order = [](int rank, const device::Dim3& block) { return std::tuple(-rank, block.z, block.y, block.x); };
  if (order(other.worst_rank_, more.worst.block) < order(worst_rank_, site_.worst.block)) {
    worst_rank_ = other.worst_rank_;
    site_.worst = more.worst;
  }
}

}  // namespace warplab::analysis
