#pragma once

#include <cstdint>

#include "grader/device/launch.hpp"
#include "grader/device/launch_report.hpp"

namespace warplab::emulator {

/// Spares the time model for a kernel that is launched over and over, as a solver's is. Modelling a small launch costs
/// several times what emulating it does.
class EstimateMemo {
 public:
  /// Whether the last several launches were of this shape, and alike in every count.
  bool covers(const device::Launch& launch) const;
  /// Takes note of a launch that was modelled.
  void learn(const device::Launch& launch, const device::LaunchReport& report);
  /// Gives a covered launch the last estimate. If its counts turn out to be others, that is scaled by its work, and the
  /// next launches are modelled again.
  void fill_in(device::LaunchReport& report);

 private:
  bool same_shape(const device::Launch& launch) const;

  device::Launch launch_;
  device::LaunchReport report_;
  uint32_t alike_ = 0;
};

}  // namespace warplab::emulator
