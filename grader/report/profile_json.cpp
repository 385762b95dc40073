#include <cmath>
#include <unordered_map>

#include "grader/device/counter_table.hpp"
#include "grader/report/json_parts.hpp"
#include "grader/report/profile.hpp"
#include "grader/report/profile_summary.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

/// What was not measured is left out.
Json values_of(const record::LaunchRecord& launch, const cards::Card& card, const std::vector<Metric>& metrics) {
  Json json = Json::object();
  for (const Metric& metric : metrics) {
    if (const std::optional<double> value = metric.value(launch, card)) {
      json[metric.name] = metric.whole ? Json(std::llround(*value)) : Json(*value);
    }
  }
  return json;
}

Json instructions_json(const diagnosis::Traffic& traffic, const Sources& sources) {
  Json list = Json::array();
  for (const diagnosis::LineTotal& line : traffic.lines) {
    Json json = placed(Json::object(), line.where, sources);
    for (const device::Counter counter : device::kCounters) {
      const device::CounterInfo& row = device::info(counter);
      if (!row.space || row.space == device::Space::local) json[row.name] = line.counters[counter];
    }
    list.push_back(std::move(json));
  }
  return list;
}

Json kernel_estimate_json(const diagnosis::Traffic& traffic, const Sources& sources) {
  if (!traffic.estimate) return {};
  Json json = estimate_json(*traffic.estimate);
  json["lines"] = Json::array();
  for (const diagnosis::LineTotal& line : traffic.lines) {
    json["lines"].push_back(placed({{"time_us", to_the_nanosecond(line.time_us)}}, line.where, sources));
  }
  return json;
}

Json to_json(const record::LaunchRecord& launch, const cards::Card& card, const std::vector<Metric>& counters,
             const std::vector<Metric>& metrics) {
  Json json = {{"kernel", launch.kernel.name},
               {"grid", dimensions_json(launch.grid)},
               {"block", dimensions_json(launch.block)},
               {"counters", values_of(launch, card, counters)},
               {"dynamic_shared_bytes", launch.dynamic_shared_bytes},
               {"occupancy", launch.occupancy.fraction},
               {"outcome", name_of(launch.report.outcome)},
               {"sampled_blocks", launch.sampled ? Json(launch.report.blocks_run) : Json()}};
  if (launch.report.thread_instructions > 0) json["thread_instructions"] = launch.report.thread_instructions;
  if (!metrics.empty()) json["metrics"] = values_of(launch, card, metrics);
  for (const device::Reading& reading : launch.report.readings) json["readings"][reading.name] = reading.value;
  for (const device::Counter counter : device::kCounters) {
    if (!launch.hardware || !launch.report.counters || !device::gpu_measures(counter)) continue;
    const uint64_t emulated = (*launch.report.counters)[counter];
    if (emulated != (*launch.hardware)[counter]) json["emulator_differs"][device::info(counter).name] = emulated;
  }
  json["occupancy_limited_by"] = launch.occupancy.limited_by;
  if (launch.report.estimate) json["estimate"] = estimate_json(*launch.report.estimate);
  if (!metrics.empty()) json["estimated_metrics"] = estimated_names(launch, card, metrics);
  json["scaled"] = launch.report.scaled;
  return json;
}

}  // namespace

std::string profile_json(const profiling::Profile& profile, const std::vector<Metric>& metrics) {
  const Sources sources(profile.sources, profile.file);
  Json json = {{"format", kJsonFormat},
               {"backend", profile.backend.name()},
               {"file", profile.file},
               {"arguments", profile.arguments},
               {"device", profile.card.id},
               {"gpu", profile.backend.gpu ? Json(profile.backend.gpu->name) : Json()},
               {"exit_status", profile.exit_status},
               {"unsupported", or_null(profile.unsupported)},
               {"notes", profile.notes},
               {"launches_run", profile.launches_run},
               {"kernels", Json::array()},
               {"hazards", Json::array()}};
  if (!profile.backend.reason.empty()) json["notes"].push_back(profile.backend.reason);

  const std::vector<KernelSummary> summaries = summarise(profile, metrics);
  const KernelSummary unlaunched;
  for (const record::KernelInfo& kernel : profile.kernels) {
    const KernelSummary* summary = &unlaunched;
    for (const KernelSummary& candidate : summaries) {
      if (candidate.kernel->mangled == kernel.mangled) summary = &candidate;
    }
    Json entry = kernel_json(kernel, summary->traffic.launches, sources);
    entry.update(
        {{"lines", lines_json(summary->traffic, sources)}, {"diagnoses", diagnosis_list(summary->diagnoses, sources)}});
    entry["instructions"] = instructions_json(summary->traffic, sources);
    entry["estimate"] = kernel_estimate_json(summary->traffic, sources);
    json["kernels"].push_back(std::move(entry));
  }
  for (const Warning& warning : warnings_of(profile)) {
    json["hazards"].push_back(placed({{"kind", warning.kind},
                                      {"message", warning.message},
                                      {"kernel", warning.kernel},
                                      {"count", warning.count},
                                      {"other", other_place(warning.other, sources)}},
                                     warning.where, sources));
  }

  // A run can have a million launches, most of them alike: each is one line, made once, and no tree is built of them.
  std::string out = dump(json, 2);
  out.replace(out.rfind('\n'), std::string::npos, ",\n  \"launches\": [");
  const std::vector<Metric> counters = counter_metrics();
  std::unordered_map<const record::LaunchRecord*, std::string> lines;
  for (const auto& launch : profile.launches) {
    std::string& line = lines[launch.get()];
    if (line.empty()) {
      Json entry = to_json(*launch, profile.card, counters, metrics);
      entry["file"] = launch->kernel.where.line > 0 ? Json(sources.label(launch->kernel.where.file)) : Json();
      line = dump(entry, -1);
    }
    out.append(out.back() == '[' ? "\n    " : ",\n    ").append(line);
  }
  Json later = {{"files", profile.files}, {"library_calls", Json::array()}};
  for (const auto& [name, calls] : profile.library_calls) {
    later["library_calls"].push_back({{"name", name}, {"calls", calls}});
  }
  return out + "\n  ]," + dump(later, 2).substr(1) + '\n';
}

}  // namespace warplab::report
