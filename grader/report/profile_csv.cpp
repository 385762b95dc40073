#include <algorithm>
#include <unordered_map>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/profiling/profile.hpp"
#include "grader/report/profile.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

std::string cells_of(const record::LaunchRecord& launch, const profiling::Profile& profile,
                     const std::vector<Metric>& metrics) {
  std::string name = printable_line(launch.kernel.name);
  if (name.find_first_of("=+-@") == 0) name.insert(0, "'");  // Or a spreadsheet would run it.
  std::string row = warplab::format("\"{}\",{},{},{},{},{},{},{},{},{}", replace_all(name, "\"", "\"\""), launch.grid.x,
                                    launch.grid.y, launch.grid.z, launch.block.x, launch.block.y, launch.block.z,
                                    profile.backend.name(), name_of(launch.report.outcome),
                                    launch.sampled ? std::to_string(launch.report.blocks_run) : "");
  for (const Metric& metric : metrics) {
    const std::optional<double> value = metric.value(launch, profile.card);
    row += value ? warplab::format(",{:.{}f}", *value, metric.whole ? 0 : 6) : ",";
  }
  return row;
}

/// What follows the counters.
std::string estimate_cells(const record::LaunchRecord& launch) {
  const std::optional<device::Estimate>& estimate = launch.report.estimate;
  if (!estimate) return ",,,,,";
  return warplab::format(",{:.3f},{},{},{},{}", estimate->time_us, device::name_of(estimate->bound).id,
                         estimate->l2_read_sectors, estimate->l2_write_sectors, estimate->dram_read_bytes);
}

/// What follows the metrics that were asked for: the names of those that are estimates.
std::string marks_cell(const record::LaunchRecord& launch, const cards::Card& card,
                       const std::vector<Metric>& metrics) {
  return "," + join(estimated_names(launch, card, metrics), " ");
}

}  // namespace

std::string profile_csv(const profiling::Profile& profile, const std::vector<Metric>& metrics) {
  const std::vector<Metric> columns = metrics.empty() ? counter_metrics() : metrics;
  std::string out = "launch,kernel,grid_x,grid_y,grid_z,block_x,block_y,block_z,backend,outcome,sampled_blocks";
  for (const Metric& metric : columns) out += ',' + metric.name;
  const bool marked =
      std::any_of(metrics.begin(), metrics.end(), [](const Metric& metric) { return metric.estimate != nullptr; });
  if (metrics.empty())
    out +=
        ",estimated_time_us,estimated_bound,estimated_l2_read_sectors,estimated_l2_write_sectors,estimated_dram_read_"
        "bytes";
  const bool scaled = std::any_of(profile.launches.begin(), profile.launches.end(),
                                  [](const auto& launch) { return launch->report.scaled; });
  out += warplab::format("{}{}\n", marked ? ",estimated_metrics" : "", scaled ? ",scaled" : "");
  std::unordered_map<const record::LaunchRecord*, std::string> rows;
  for (size_t i = 0; i < profile.launches.size(); ++i) {
    std::string& row = rows[profile.launches[i].get()];
    if (const record::LaunchRecord& launch = *profile.launches[i]; row.empty()) {
      row = cells_of(launch, profile, columns);
      if (metrics.empty()) row += estimate_cells(launch);
      if (marked) row += marks_cell(launch, profile.card, metrics);
      if (scaled) row += launch.report.scaled ? ",true" : ",false";
    }
    out += warplab::format("{},{}\n", i + 1, row);
  }
  return out;
}

}  // namespace warplab::report
