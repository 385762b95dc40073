#include "grader/diagnosis/traffic.hpp"

#include <algorithm>
#include <tuple>

namespace warplab::diagnosis {

uint64_t cost(const device::Site& site) { return site.space == device::Space::shared ? site.wavefronts : site.sectors; }

bool wasteful(const device::Site& site) { return cost(site) > 1.1 * site.ideal; }

double ratio(double amount, double per) { return per > 0 ? amount / per : 0; }

Traffic traffic_of(const std::vector<record::FoldedLaunch>& launches) {
  struct Entry {
    Access access;
    std::pair<int64_t, uint64_t> weight{INT64_MIN, 0};  // Of the instruction that gave the sample.
  };
  std::map<std::tuple<std::string, int, device::Space, device::AccessKind, uint32_t, std::string, bool>, Entry> entries;
  std::map<std::pair<std::string, int>, LineTotal> lines;
  Traffic traffic{record::totals_of(launches)};
  traffic.l2_read_sectors = traffic.l2_write_sectors = 0;
  for (const record::FoldedLaunch& launch : launches) {
    const device::LaunchReport& report = launch.record->report;
    const auto add_reading = [&launch](std::optional<double>& sum, std::string_view name) {
      const std::optional<double> value = reading(*launch.record, name);
      sum = sum && value ? std::optional(*sum + *value * launch.times) : std::nullopt;
    };
    add_reading(traffic.l2_read_sectors, "l2_read_sectors");
    add_reading(traffic.l2_write_sectors, "l2_write_sectors");
    for (const device::Site& site : report.sites) {
      if (site.requests == 0) continue;
      Entry& entry = entries[{site.where.file, site.where.line, site.space, site.kind, site.width, site.worst.buffer,
                              site.spans_buffers}];
      device::Site& sum = entry.access.site;
      if (sum.requests == 0)
        sum = {.where = site.where,
               .space = site.space,
               .kind = site.kind,
               .width = site.width,
               .spans_buffers = site.spans_buffers,
               .of_matrices = site.of_matrices};
      sum.add(site, launch.times);
      const std::pair weight{static_cast<int64_t>((cost(site) - site.ideal) * launch.times), site.requests};
      if (weight > entry.weight) {
        entry.weight = weight;
        sum.worst = site.worst;
        entry.access.block = launch.record->block;
      }
    }
    traffic.blocks += launch.record->blocks_counted() * launch.times;
    traffic.warps += launch.record->blocks_counted() * launch.record->warps_in_block() * launch.times;
    const double working_us = report.estimate ? report.estimate->time_us - report.estimate->launch_us : 0;
    for (const device::LineCost& line : report.lines) {
      LineTotal& sum = lines[{line.where.file, line.where.line}];
      sum.where = line.where;
      sum.counters.add(line.counters, launch.times);
      sum.time_us += line.time_share * working_us * launch.times;
    }
    for (const device::Footprint& footprint : report.footprints) {
      const auto add = [&launch](Touched& sum, uint64_t sectors) {
        sum.sectors += sectors * launch.times;
        sum.most = std::max(sum.most, sectors);
        sum.launches += sectors > 0 ? launch.times : 0;
      };
      add(traffic.buffers[footprint.buffer].read, footprint.read_sectors);
      add(traffic.buffers[footprint.buffer].written, footprint.written_sectors);
    }
  }
  for (auto& entry : entries) traffic.accesses.push_back(std::move(entry.second.access));
  for (auto& line : lines) traffic.lines.push_back(std::move(line.second));
  return traffic;
}

std::vector<device::Site> by_line(const Traffic& traffic) {
  std::vector<device::Site> lines;
  uint64_t most_waste = 0;
  for (const Access& access : traffic.accesses) {
    const device::Site& site = access.site;
    const uint64_t waste = cost(site) - std::min(cost(site), site.ideal);
    if (lines.empty() || lines.back().where != site.where || lines.back().space != site.space ||
        lines.back().kind != site.kind || lines.back().width != site.width) {
      lines.push_back(site);
      most_waste = waste;
      continue;
    }
    lines.back().add(site);
    if (waste > most_waste) lines.back().worst = site.worst;
    most_waste = std::max(most_waste, waste);
  }
  return lines;
}

Flows flows_of(const Traffic& traffic, uint64_t job_load_bytes, uint64_t job_write_bytes) {
  uint64_t read = 0, written = 0;
  for (const auto& entry : traffic.buffers) {
    read += entry.second.read.sectors;
    written += entry.second.written.sectors;
  }
  const bool of_job = job_load_bytes + job_write_bytes > 0;
  const auto flow = [of_job](double job, double distinct, double sectors, std::optional<double> measured) {
    constexpr double kBytes = device::kSectorBytes;
    return Flow{.needed = of_job ? job : distinct * kBytes,
                .at_l1 = sectors * kBytes,
                .l2_least = measured.value_or(std::min(distinct, sectors)) * kBytes,
                .l2_most = measured.value_or(sectors) * kBytes,
                .measured = measured.has_value()};
  };
  using device::Counter;
  const uint64_t writes =
      traffic.counters[Counter::global_store_sectors] + traffic.counters[Counter::global_atomic_sectors];
  Flows flows{
      .reads = flow(job_load_bytes, read, traffic.counters[Counter::global_load_sectors], traffic.l2_read_sectors),
      .writes = flow(job_write_bytes, written, writes, traffic.l2_write_sectors),
      .of_job = of_job};
  // L1 writes through, so it is the count of writes, not of distinct sectors, that stands for what reaches L2.
  if (!flows.writes.measured) flows.writes.l2_least = flows.writes.l2_most;
  return flows;
}

std::optional<double> reading(const record::LaunchRecord& launch, std::string_view name) {
  for (const device::Reading& entry : launch.report.readings) {
    if (entry.name == name) return entry.value;
  }
  return std::nullopt;
}

}  // namespace warplab::diagnosis
