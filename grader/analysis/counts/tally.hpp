#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "grader/analysis/counts/rules.hpp"
#include "grader/analysis/shape.hpp"
#include "grader/device/launch_report.hpp"

namespace warplab::analysis {

/// The counts of one memory instruction in one space.
class Tally {
 public:
  Tally(device::Space space, AccessKind kind, uint32_t width, bool bulk = false);

  /// Counts `times` requests whose first active lane is at `base`. True if they are the worst so far: the caller then
  /// describes one in `worst()`.
  bool add(const Shape& shape, Address base, Mask counted, uint32_t times = 1);

  /// The same, quickly, if they cost what the last did. False, with nothing counted, if that is not known.
  bool add_repeat(const Shape& shape, Address base, uint32_t times) {
    if (shape.serial != shape_ || (base & phase_mask_) != last_phase_) return false;
    repeats_ += times;
    return true;
  }

  /// Adds the counts from other blocks of the same launch.
  void merge(Tally& other);

  device::Sample& worst() { return site_.worst; }
  const device::Site& site() {
    settle();
    return site_;
  }

 private:
  void settle();

  // Requests that cost the same as the last are only counted up, and multiplied out later.
  uint64_t shape_ = 0;  ///< The serial of the shape whose costs are known; 0 for none.
  uint32_t phase_mask_ = 0, last_phase_ = 0;
  uint64_t repeats_ = 0;
  std::bitset<device::kLineBytes> known_;
  bool bulk_;
  int worst_rank_ = -1;
  device::Site site_;
  std::array<Cost, device::kLineBytes> costs_;
};

}  // namespace warplab::analysis
