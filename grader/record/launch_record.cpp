#include "grader/record/launch_record.hpp"

#include <unordered_map>

#include "common/text.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/record/launch_log.hpp"

namespace warplab::record {
namespace {

/// Thrust and CUB keep everything in inline namespaces such as CUB_300001_SM_900, which nobody writes.
std::string without_version_namespaces(std::string name) {
  for (const std::string_view start : {"cub::CUB_", "thrust::THRUST_"}) {
    for (size_t at = name.find(start); at != std::string::npos; at = name.find(start, at + 1)) {
      const size_t first = name.find("::", at), end = name.find("::", first + 2);
      if (end != std::string::npos) name.erase(first, end - first);
    }
  }
  return name;
}

}  // namespace

// A template's mangled name records its return type, and a kernel's is always void.
std::string kernel_name(const std::string& mangled) {
  const std::string name = without_version_namespaces(demangle(mangled));
  return name.starts_with("void ") ? name.substr(5) : name;
}

std::string KernelInfo::short_name() const {
  if (!name.ends_with(')')) return name;
  int depth = 0;
  for (size_t i = name.size(); i-- > 0;) {
    depth += (name[i] == ')') - (name[i] == '(');
    if (depth == 0) return name.substr(0, i);
  }
  return name;
}

std::optional<device::Counters> LaunchRecord::counters() const {
  if (!hardware) return report.counters;
  device::Counters merged = report.counters.value_or(device::Counters{});
  for (const device::Counter counter : device::kCounters) {
    if (device::gpu_measures(counter)) merged[counter] = (*hardware)[counter];
  }
  return merged;
}

std::vector<FoldedLaunch> fold(const Launches& launches) {
  std::vector<FoldedLaunch> folded;
  std::unordered_map<const LaunchRecord*, size_t> places;
  for (size_t i = 0; i < launches.size(); ++i) {
    const auto [place, fresh] = places.try_emplace(launches[i].get(), folded.size());
    if (fresh) folded.push_back({launches[i].get(), i});
    ++folded[place->second].times;
  }
  return folded;
}

std::optional<Launches> merge_hardware(const Launches& emulated, const Launches& measured) {
  if (emulated.size() != measured.size()) return std::nullopt;
  LaunchLog log;
  for (size_t i = 0; i < emulated.size(); ++i) {
    LaunchRecord record = *emulated[i];
    const LaunchRecord& real = *measured[i];
    // Not the mangled names: those of kernels in anonymous namespaces differ from one compilation to the next.
    if (record.kernel.name != real.kernel.name || record.grid != real.grid || record.block != real.block) {
      return std::nullopt;
    }
    record.hardware = real.hardware;
    if (record.hardware) *record.hardware += record.report.bulk_copies;
    record.report.readings = real.report.readings;
    log.add(std::move(record));
  }
  return log.take();
}

}  // namespace warplab::record
