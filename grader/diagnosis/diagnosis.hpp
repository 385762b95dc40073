#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "grader/device/launch_report.hpp"
#include "grader/record/launch_record.hpp"

namespace warplab::diagnosis {

enum class Pattern : uint8_t {
  misaligned,
  stride,
  scattered,
  narrow_block,
  few_lanes,
  same_address,
  narrow_access,
  read_again,
  written_again,
  partial_sectors,
  extra_traffic,
  many_atomics,
  bank_conflict,
  too_few_blocks,
  last_wave,
  idle_blocks,
  low_occupancy,
  uneven_work,
  divergence,
  spills,
  doubles,
};

/// The name that scripts see: "bank-conflict".
std::string_view id(Pattern pattern);
/// "Bank conflict".
std::string_view title(Pattern pattern);

/// What the addresses, the instructions or the grid show. It says what happens and why that costs, never how to mend
/// it: that is for the hints.
struct Diagnosis {
  Pattern pattern = Pattern::scattered;
  device::SourceLine where;
  std::string message;  ///< Whole sentences.
  double waste = 0;     ///< In the unit of the counter that it explains.
  /// What to draw: a line's accesses, or a launch's waves.
  std::optional<device::Site> site;
  const record::LaunchRecord* launch = nullptr;
  std::optional<double> time_us;  ///< A rough estimate of the time that it costs, if the launches have estimates.
};

/// Whether the two say the same of the same place.
bool alike(const Diagnosis& a, const Diagnosis& b);

}  // namespace warplab::diagnosis
