#include "grader/record/launch_log.hpp"

#include <utility>

#include "grader/device/codec.hpp"

namespace warplab::record {
namespace {

/// The bytes of all that a launch reports, but for its examples. Whatever is added to a report is then part of it.
std::string likeness(const LaunchRecord& record) {
  device::LaunchReport report = record.report;
  report.message.clear();
  report.readings.clear();
  for (device::Site& site : report.sites) site.worst = {};
  for (device::Footprint& footprint : report.footprints)
    footprint = {"", footprint.read_sectors, footprint.written_sectors};
  for (device::Finding& finding : report.findings) {
    finding = {.kind = finding.kind,
               .where = finding.where,
               .other = finding.other,
               .count = finding.count,
               .reach = finding.reach};
  }
  return device::codec::encode(record.kernel.mangled, record.grid, record.block, record.dynamic_shared_bytes,
                               record.sampled, record.hardware, report);
}

}  // namespace

void LaunchLog::add(LaunchRecord record) {
  auto& shared = distinct_[likeness(record)];
  if (!shared) shared = std::make_shared<const LaunchRecord>(std::move(record));
  launches_.push_back(shared);
}

Launches LaunchLog::take() {
  distinct_.clear();
  return std::exchange(launches_, {});
}

}  // namespace warplab::record
