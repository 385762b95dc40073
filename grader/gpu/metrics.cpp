#include "grader/gpu/metrics.hpp"

#include <cmath>

namespace warplab::gpu {

std::vector<const char*> metric_names() {
  std::vector<const char*> names;
  names.reserve(kCountedMetrics.size() + kReadingMetrics.size());
  for (const CountedMetric& counted : kCountedMetrics) names.push_back(counted.metric);
  for (const ReadingMetric& reading : kReadingMetrics) names.push_back(reading.metric);
  return names;
}

std::optional<device::Counters> counters_from(std::span<const double> values) {
  device::Counters counters;
  for (size_t i = 0; i < kCountedMetrics.size(); ++i) {
    const double value = values[i];
    // Sums are sometimes formed as an average times a number of units, which leaves a rounding error.
    if (!(value >= 0 && value < 0x1p63 && std::abs(value - std::round(value)) < 1e-3)) return {};
    counters[kCountedMetrics[i].counter] += std::llround(value);
  }
  // Requests are counted by the cache, and lines by code that CUPTI patches into the kernel. It fails to in silence.
  using enum device::Counter;
  const bool requested = counters[global_store_requests] + counters[global_load_requests] != 0;
  if (requested && counters[global_lines] == 0) return {};
  return counters;
}

std::vector<device::Reading> readings_from(std::span<const double> values) {
  std::vector<device::Reading> readings;
  for (size_t i = 0; i < kReadingMetrics.size(); ++i) {
    const double value = values[kCountedMetrics.size() + i];
    if (std::isfinite(value)) readings.push_back({kReadingMetrics[i].reading, value * kReadingMetrics[i].scale});
  }
  return readings;
}

}  // namespace warplab::gpu
