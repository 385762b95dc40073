#include "grader/record/launch_log.hpp"

#include <type_traits>
#include <utility>

namespace warplab::record {
namespace {

/// The bytes of everything that makes two launches different to a reader.
class Likeness {
 public:
  explicit Likeness(const LaunchRecord& record) {
    const device::LaunchReport& report = record.report;
    add(record.kernel.mangled, record.grid, record.block, record.dynamic_shared_bytes, record.sampled);
    add(report.outcome, report.counters, record.hardware, report.blocks_run);
    add(report.fill.requests, report.fill.duration, report.fill.idle_blocks);
    add(report.sites.size(), report.findings.size(), report.footprints.size());
    for (const device::Site& site : report.sites) {
      add(site.where.line, site.space, site.kind, site.width, site.requests, site.active_lanes, site.bytes);
      add(site.sectors, site.lines, site.wavefronts, site.ideal);
    }
    for (const device::Finding& finding : report.findings) {
      add(finding.kind, finding.where.line, finding.other.line, finding.count);
    }
    for (const device::Footprint& footprint : report.footprints) {
      add(footprint.read_sectors, footprint.written_sectors);
    }
  }

  std::string take() { return std::move(bytes_); }

 private:
  template <class... T>
  void add(const T&... values) {
    (append(values), ...);
  }
  template <class T>
  void append(const T& value) {
    static_assert(std::has_unique_object_representations_v<T>);
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }
  void append(const std::string& text) { bytes_.append(text.c_str(), text.size() + 1); }
  void append(const std::optional<device::Counters>& counters) {
    append(counters.has_value());
    if (counters) append(*counters);
  }

  std::string bytes_;
};

}  // namespace

void LaunchLog::add(LaunchRecord record) {
  auto& shared = distinct_[Likeness(record).take()];
  if (!shared) shared = std::make_shared<const LaunchRecord>(std::move(record));
  launches_.push_back(shared);
}

Launches LaunchLog::take() {
  distinct_.clear();
  return std::exchange(launches_, {});
}

}  // namespace warplab::record
