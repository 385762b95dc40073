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
  void forget_costs() {
    settle();
    known_.reset();
    last_phase_ = kNoPhase;
  }

  /// Counts a request whose first active lane is at `base`. True if it is the worst so far: the caller then describes
  /// it in `worst()`.
  bool add(const Shape& shape, Address base, Mask counted) {
    if ((base & phase_mask_) != last_phase_) return add_other(shape, base, counted);
    ++repeats_;
    return false;
  }

  /// Adds the counts from other blocks of the same launch.
  void merge(Tally& other);

  device::Sample& worst() { return site_.worst; }
  const device::Site& site() {
    settle();
    return site_;
  }

 private:
  static constexpr uint32_t kNoPhase = ~uint32_t{0};

  bool add_other(const Shape& shape, Address base, Mask counted);
  void settle();

  // Requests that cost the same as the last are only counted up, and multiplied out later.
  uint32_t phase_mask_ = 0, last_phase_ = kNoPhase;
  uint64_t repeats_ = 0;
  std::bitset<device::kLineBytes> known_;
  int worst_rank_ = -1;
  device::Site site_;
  std::array<Cost, device::kLineBytes> costs_;
};

/// The launch's counters that a site adds to.
device::Counters counters_of(const device::Site& site);

}  // namespace warplab::analysis
