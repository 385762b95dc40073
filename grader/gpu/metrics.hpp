#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "grader/device/launch_report.hpp"

/// What to ask CUPTI for, and what its answers mean.
namespace warplab::gpu {

struct ReadingMetric {
  const char* reading;
  const char* metric;
  double scale;
};

inline constexpr std::array<ReadingMetric, 3> kReadingMetrics = {{
    {"l2_read_sectors", "l1tex__m_xbar2l1tex_read_sectors.sum", 1},
    {"l2_write_sectors", "l1tex__m_l1tex2xbar_write_sectors.sum", 1},
    {"achieved_occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active", 0.01},  // From 0 to 1.
}};

/// Those of the table of counters, in its order, then the readings'.
std::vector<const char*> metric_names();

/// Whether a chip may lack the metric.
bool is_optional(std::string_view metric);

// Both take a value for each of metric_names().
/// Empty unless every count is a whole number: a NaN is "not measured", never 0.
std::optional<device::Counters> counters_from(std::span<const double> values);
std::vector<device::Reading> readings_from(std::span<const double> values);

}  // namespace warplab::gpu
