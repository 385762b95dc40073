#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "grader/analysis/rules.hpp"
#include "grader/analysis/shape.hpp"
#include "grader/device/launch_report.hpp"

namespace warplab::analysis {

/// The counts of one memory instruction in one space.
class Tally {
 public:
  Tally(device::Space space, AccessKind kind, uint32_t width);

  /// Call when the instruction's Shape is a new one.
  void forget_costs() { known_.reset(); }

  /// Counts a request whose first active lane is at `base`. True if it is the worst so far: the caller then describes
  /// it in `site().worst`.
  bool add(const Shape& shape, Address base, Mask counted) {
    // Moving a request by whole lines, or in shared memory by whole words, changes none of its counts.
    const size_t phase = base % (site_.space == device::Space::global ? device::kLineBytes : 4);
    const bool worst = !known_[phase] && measure(shape, base, counted, phase);
    const Cost cost = costs_[phase];
    site_.requests += 1;
    site_.active_lanes += cost.lanes;
    site_.bytes += cost.bytes;
    site_.sectors += cost.sectors;
    site_.lines += cost.lines;
    site_.wavefronts += cost.wavefronts;
    site_.ideal += cost.ideal;
    return worst;
  }

  /// Adds the counts from other blocks of the same launch.
  void merge(const Tally& other);

  device::Site& site() { return site_; }
  const device::Site& site() const { return site_; }

 private:
  bool measure(const Shape& shape, Address base, Mask counted, size_t phase);

  device::Site site_;
  std::bitset<device::kLineBytes> known_;
  int worst_rank_ = -1;
  std::array<Cost, device::kLineBytes> costs_;
};

/// The launch's counters that a site adds to.
device::Counters counters_of(const device::Site& site);

}  // namespace warplab::analysis
