#include "grader/record/totals.hpp"

#include <algorithm>
#include <cmath>

namespace warplab::record {
namespace {

/// A mean with weights, which is 0 until something has weight.
struct Mean {
  double sum = 0, weights = 0;

  void add(double value, double weight) {
    sum += value * weight;
    weights += weight;
  }
  double value() const { return weights > 0 ? sum / weights : 0; }
};

std::optional<device::Estimate> one_after_another(const std::vector<FoldedLaunch>& launches) {
  const auto estimated = [](const FoldedLaunch& launch) { return launch.record->report.estimate.has_value(); };
  if (launches.empty() || !std::all_of(launches.begin(), launches.end(), estimated)) return std::nullopt;

  device::Estimate all =
      launches.front().record->report.estimate.value_or(device::Estimate{});  // For the card's peaks.
  all.time_us = all.launch_us = 0;
  all.l2_read_sectors = all.l2_write_sectors = all.dram_read_bytes = all.dram_write_bytes = 0;
  std::array<double, device::kBoundNames.size()> time_by_bound{};
  std::array<Mean, device::kUnits> shares{};
  Mean occupancy, l1_hits, l2_hits;
  for (const auto& [record, first, times] : launches) {
    const device::Estimate one = record->report.estimate.value_or(device::Estimate{});
    const device::Counters counters = record->report.counters.value_or(device::Counters{});
    const double time = one.time_us * times;
    all.time_us += time;
    all.launch_us += one.launch_us * times;
    all.l2_read_sectors += one.l2_read_sectors * times;
    all.l2_write_sectors += one.l2_write_sectors * times;
    all.dram_read_bytes += one.dram_read_bytes * times;
    all.dram_write_bytes += one.dram_write_bytes * times;
    time_by_bound[static_cast<size_t>(one.bound)] += time;
    for (size_t unit = 0; unit < shares.size(); ++unit) shares[unit].add(one.shares[unit], time);
    occupancy.add(one.achieved_occupancy, time);
    const uint64_t loaded =
        counters[device::Counter::global_load_sectors] + counters[device::Counter::local_load_sectors];
    // No counter has the sectors of textures, but the misses imply them.
    const double implied = static_cast<double>(one.l2_read_sectors) / std::max(1 - one.l1_hit_rate, 1e-3);
    l1_hits.add(one.l1_hit_rate, (loaded != 0 ? record->scale() * loaded : implied) * times);
    l2_hits.add(one.l2_hit_rate, static_cast<double>(one.l2_read_sectors) * times);
  }
  all.bound =
      static_cast<device::Bound>(std::max_element(time_by_bound.begin(), time_by_bound.end()) - time_by_bound.begin());
  std::transform(shares.begin(), shares.end(), all.shares.begin(), [](const Mean& share) { return share.value(); });
  all.achieved_occupancy = occupancy.value();
  all.l1_hit_rate = l1_hits.value();
  all.l2_hit_rate = l2_hits.value();
  return all;
}

}  // namespace

double Totals::fill(const cards::Card& card) const {
  return fill_duration == 0 ? 0 : static_cast<double>(fill_requests) / card.warp_slots() / fill_duration;
}

Totals totals_of(const std::vector<FoldedLaunch>& launches) {
  Totals totals{.estimate = one_after_another(launches)};
  for (const auto& [record, first, times] : launches) {
    totals.launches += times;
    totals.sampled = totals.sampled || record->sampled;
    totals.fill_requests += record->report.fill.requests * times;
    totals.fill_duration += record->report.fill.duration * times;
    if (record->hardware) totals.measured += times;
    if (const auto& emulated = record->report.counters) totals.emulated.add(*emulated, times);
    const std::optional<device::Counters> counters = record->counters();
    if (!counters) continue;
    totals.counted += times;
    totals.counters.add(*counters, times);
    for (const device::Counter counter : device::kCounters) {
      totals.scaled[counter] += std::llround(record->scale() * (*counters)[counter]) * times;
    }
  }
  return totals;
}

}  // namespace warplab::record
