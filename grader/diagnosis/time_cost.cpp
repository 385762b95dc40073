#include "grader/diagnosis/time_cost.hpp"

#include <algorithm>

namespace warplab::diagnosis {

std::optional<double> time_of_share(const Traffic& traffic, double share) {
  if (!traffic.estimate) return std::nullopt;
  const device::Estimate& estimate = *traffic.estimate;
  // No change to the code saves the launches' overhead, or the time that DRAM takes to move their data once.
  double distinct = 0;
  for (const auto& [name, buffer] : traffic.buffers) distinct += buffer.read.sectors + buffer.written.sectors;
  const double scale =
      ratio(traffic.scaled[device::Counter::warp_instructions], traffic.counters[device::Counter::warp_instructions]);
  const double bytes = std::min<double>(distinct * device::kSectorBytes * std::max(1.0, scale),
                                        estimate.dram_read_bytes + estimate.dram_write_bytes);
  const double spare_us = estimate.time_us - estimate.launch_us - 1e6 * ratio(bytes, estimate.copy_bytes);
  return std::max(0.0, spare_us) * std::clamp(share, 0.0, 1.0);
}

std::optional<double> time_of_line(const Traffic& traffic, const device::SourceLine& where, double share) {
  double here = 0, all = 0;
  for (const LineTotal& line : traffic.lines) {
    all += line.time_us;
    if (line.where == where) here = line.time_us;
  }
  return time_of_share(traffic, ratio(here, all) * share);
}

std::optional<double> time_of_waste(const Traffic& traffic, const Diagnosis& found) {
  // A load's time shows on the line that waits for it, so accesses are priced by their own counts and not by line. A
  // wavefront takes L1 as long as a line of four sectors does.
  const auto weight = [](const device::Site& site) { return site.space == device::Space::shared ? 4.0 : 1.0; };
  double all =
      traffic.emulated[device::Counter::local_load_sectors] + traffic.emulated[device::Counter::local_store_sectors];
  double atomics = 0;
  for (const Access& access : traffic.accesses) {
    all += weight(access.site) * cost(access.site);
    if (access.site.kind == device::AccessKind::atomic) atomics += static_cast<double>(access.site.sectors);
  }
  const double share = ratio(found.waste * (found.site ? weight(*found.site) : 1), all);
  if (!traffic.estimate) return std::nullopt;
  const device::Estimate& estimate = *traffic.estimate;
  if (found.pattern == Pattern::many_atomics && estimate.bound == device::Bound::atomics)
    return time_of_share(traffic, ratio(found.waste, atomics));
  const double time_us = time_of_share(traffic, share).value_or(0);
  if (!found.site || found.site->space != device::Space::shared) return time_us;
  // Conflicts cost no more than the time for which they keep the banks busy, however slow the kernel is otherwise.
  return std::min(time_us, share * estimate.share(device::Bound::l1) * estimate.time_us);
}

std::optional<double> time_of_empty_slots(const record::LaunchRecord& launch, double empty) {
  const std::optional<device::Estimate>& estimate = launch.report.estimate;
  if (!estimate) return std::nullopt;
  return (estimate->time_us - estimate->launch_us) * std::min(empty, 1 - busiest_share(*estimate));
}

double busiest_share(const device::Estimate& estimate) {
  return *std::max_element(estimate.shares.begin(), estimate.shares.end());
}

void order_by_time(std::vector<Diagnosis>& diagnoses) {
  std::stable_sort(diagnoses.begin(), diagnoses.end(),
                   [](const Diagnosis& a, const Diagnosis& b) { return a.time_us > b.time_us; });
}

}  // namespace warplab::diagnosis
