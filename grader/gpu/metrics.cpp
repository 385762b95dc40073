#include "grader/gpu/metrics.hpp"

#include <cmath>
#include "grader/device/counter_table.hpp"

namespace warplab::gpu {

std::vector<const char*> metric_names() {
  std::vector<const char*> names;
  for (const device::Counter counter : device::kCounters) {
    for (const device::HardwareMetric& metric : device::info(counter).hardware) names.push_back(metric.name);
  }
  for (const ReadingMetric& reading : kReadingMetrics) names.push_back(reading.metric);
  return names;
}

bool is_optional(std::string_view metric) {
  for (const device::Counter counter : device::kCounters) {
    for (const device::HardwareMetric& term : device::info(counter).hardware) {
      if (term.name == metric) return term.optional;
    }
  }
  return false;
}

std::optional<device::Counters> counters_from(std::span<const double> values) {
  device::Counters counters;
  size_t next = 0;
  for (const device::Counter counter : device::kCounters) {
    for (const device::HardwareMetric& metric : device::info(counter).hardware) {
      const double value = values[next++];
      // Sums are sometimes formed as an average times a number of units, which leaves a rounding error.
      if (!(value >= 0 && value < 0x1p63 && std::abs(value - std::round(value)) < 1e-3)) return {};
      counters[counter] += std::llround(value) * metric.weight;
    }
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
    const double value = values.last(kReadingMetrics.size())[i];
    if (std::isfinite(value)) readings.push_back({kReadingMetrics[i].reading, value * kReadingMetrics[i].scale});
  }
  return readings;
}

}  // namespace warplab::gpu
