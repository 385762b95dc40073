#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "grader/analysis/counts/rules.hpp"
#include "grader/analysis/shape.hpp"
#include "grader/device/launch_report.hpp"

namespace warplab::analysis {

/// Requests in a row that are known to cost the same: those of one shape, at one place in a line or a word.
struct Streak {
  uint64_t shape = 0;  ///< Its serial; 0 for none.
  uint32_t phase_mask = 0, phase = 0;
  uint64_t length = 0;

  bool takes(const Shape& other, Address base) const { return other.serial == shape && (base & phase_mask) == phase; }
};

/// The counts of one memory instruction in one space.
class Tally {
 public:
  Tally(device::Space space, AccessKind kind, uint32_t width, bool bulk = false, bool of_matrices = false);

  /// Begins a streak, of no length yet, with a request whose first active lane is at `base`. True if it is the worst so
  /// far: the caller then describes it in `worst()`.
  bool begin(Streak& streak, const Shape& shape, Address base, Mask counted);
  /// Counts the streak that was begun last.
  void end(Streak& streak);

  /// No choice of global addresses would save any that are added, so they are part of the ideal too.
  void add_sectors(int64_t more) {
    site_.sectors += more;
    site_.ideal += std::max<int64_t>(more, 0);
  }

  /// Adds the counts from other blocks of the same launch.
  void merge(const Tally& other);

  device::Sample& worst() { return site_.worst; }
  const device::Site& site() const { return site_; }

 private:
  struct Known {
    uint64_t shape_and_phase = 0;
    Cost cost;
  };

  Cost cost_;  ///< Of each request of the streak.
  bool bulk_;
  int worst_rank_ = -1;
  device::Site site_;
  std::array<Known, device::kLineBytes> known_;
};

}  // namespace warplab::analysis
