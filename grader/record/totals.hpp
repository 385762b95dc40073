#pragma once

#include <optional>
#include <vector>

#include "grader/record/launch_record.hpp"

namespace warplab::record {

/// Launches added up. Every report and every limit takes its sums from here.
struct Totals {
  uint64_t launches = 0;
  uint64_t counted = 0;       ///< Launches that the emulator or a GPU counted.
  uint64_t measured = 0;      ///< Launches that a GPU counted.
  device::Counters counters;  ///< A GPU's where it measured them.
  device::Counters emulated;  ///< The emulator's alone.
  bool sampled = false;       ///< Some blocks did not run.
  device::Counters scaled;    ///< `counters`, with those of a sample of blocks scaled up to the grid. Not exact then.
  uint64_t fill_requests = 0, fill_duration = 0;
  /// Of the launches one after another, with the bound that takes the most time. Empty unless each has an estimate.
  std::optional<device::Estimate> estimate;

  bool from_hardware() const { return launches > 0 && measured == launches; }
  /// The model of how full the card is kept, from 0 to 1.
  double fill(const cards::Card& card) const;
};

Totals totals_of(const std::vector<FoldedLaunch>& launches);

}  // namespace warplab::record
