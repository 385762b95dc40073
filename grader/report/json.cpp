// The JSON of `check` and of `profile`.
#include <cmath>
#include <unordered_map>

#include "common/format.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/report/check.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/json_parts.hpp"
#include "grader/report/profile.hpp"
#include "grader/report/profile_summary.hpp"
#include "grader/report/sources.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

Json to_json(const device::Dim3& dimensions) { return {dimensions.x, dimensions.y, dimensions.z}; }

Json other_place(const device::SourceLine& where, const Sources& sources) {
  return where.line > 0 ? placed(Json::object(), where, sources) : Json();
}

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

Json lines_json(const diagnosis::Traffic& traffic, const Sources& sources) {
  Json list = Json::array();
  for (const device::Site& site : diagnosis::by_line(traffic)) {
    Json json = placed(Json::object(), site.where, sources);
    json.update({{"space", name_of(site.space)},
                 {"access", name_of(site.kind)},
                 {"width", site.width},
                 {"requests", site.requests},
                 {"active_lanes", site.active_lanes},
                 {"bytes", site.bytes}});
    json.update(site.space == device::Space::shared
                    ? Json{{"wavefronts", site.wavefronts}, {"ideal_wavefronts", site.ideal}}
                    : Json{{"sectors", site.sectors}, {"ideal_sectors", site.ideal}, {"lines", site.lines}});
    list.push_back(std::move(json));
  }
  return list;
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

Json to_json(const record::KernelInfo& kernel, uint64_t launches, const Sources& sources) {
  Json json = placed({{"name", kernel.name}, {"launches", launches}}, kernel.where, sources);
  json.update({{"registers", kernel.resources.registers},
               {"static_shared_bytes", kernel.resources.static_shared_bytes},
               {"local_bytes", kernel.resources.local_bytes},
               {"spill_bytes", kernel.resources.spill_bytes}});
  return json;
}

Json diagnoses_json(const grading::Result& result, const grading::CheckResult& check, const Sources& sources) {
  if (check.status != grading::Status::fail) return Json::array();
  Json list = diagnosis_list(check.diagnoses, sources);
  for (const grading::Hazard* hazard : hazards_of(result, check.id)) {
    const device::Finding& finding = hazard->finding;
    list.push_back(diagnosis_json(name_of(finding.kind), as_title(name_of(finding.kind)), finding.message,
                                  finding.where, sources));
  }
  if (check.id == course::kCorrect && result.failed_case && result.failed_case->mismatch) {
    const grading::Mismatch& mismatch = *result.failed_case->mismatch;
    const std::string kind = grading::name_of(mismatch.kind);
    const std::string title = mismatch.kind == grading::Wrongness::other ? "Wrong values" : as_title(kind);
    list.push_back(diagnosis_json(kind, title, mismatch.explanation, check.where, sources));
  }
  return list;
}

Json to_json(const grading::Result& result, const grading::CheckResult& check, const Sources& sources) {
  Json limits = Json::array();
  for (const grading::Measure& measure : check.measures) {
    const course::Limit& limit = measure.limit;
    limits.push_back({{"counter", limit.counter},
                      {"per", or_null(limit.per)},
                      {"min", limit.min ? Json(*limit.min) : Json()},
                      {"max", limit.max ? Json(*limit.max) : Json()},
                      {"value", measure.value},
                      {"base", measure.base},
                      {"ratio", measure.ratio},
                      {"met", measure.met},
                      {"counted_case", measure.counted_case},
                      {"message", measure.text},
                      {"at_bench_size", limit.on_speed()},
                      {"when", or_null(limit.when)},
                      {"zero_at", limit.zero_at ? Json(*limit.zero_at) : Json()},
                      {"unit", or_null(limit.unit)}});
  }
  return {{"id", check.id},
          {"status", grading::name_of(check.status)},
          {"points", check.points},
          {"max_points", check.max_points},
          {"message", check.message},
          {"line", sources.in_main_file(check.where) ? Json(check.where.line) : Json()},
          {"summary", check.summary},
          {"withheld", or_null(check.withheld)},
          {"limits", limits},
          {"diagnoses", diagnoses_json(result, check, sources)},
          {"debug_case", or_null(check.row)}};
}

Json to_json(const grading::FailedCase& failed) {
  Json json = {{"case", failed.name}, {"hidden", failed.hidden}, {"on_gpu", failed.on_gpu}, {"mismatch", nullptr}};
  if (const auto& mismatch = failed.mismatch) {
    Json examples = Json::array();
    for (const grading::WrongElement& element : mismatch->examples) {
      examples.push_back({{"place", element.place}, {"expected", element.expected}, {"actual", element.actual}});
    }
    json["mismatch"] = {{"buffer", mismatch->buffer},       {"elements", mismatch->elements},
                        {"wrong", mismatch->wrong},         {"kind", grading::name_of(mismatch->kind)},
                        {"message", mismatch->explanation}, {"examples", examples}};
  }
  json["values"] = Json::array();
  for (const grading::Values& values : failed.values) {
    json["values"].push_back({{"buffer", values.buffer},
                              {"first", values.first},
                              {"columns", values.cols},
                              {"input", values.input},
                              {"expected", values.expected},
                              {"actual", values.found},
                              {"wrong", values.wrong}});
  }
  return json;
}

Json to_json(const grading::CountedCase& counted, const Sources& sources) {
  return {{"case", counted.name},
          {"device", counted.card.id},
          {"backend", counted.totals.from_hardware() ? "gpu" : "emulator"},
          {"launches", counted.launches.size()},
          {"job_load_bytes", counted.job_load_bytes},
          {"job_write_bytes", counted.job_write_bytes},
          {"counters", counters_json(counted.totals.counters)},
          {"fill", counted.fill},
          {"lines", lines_json(diagnosis::traffic_of(record::fold(counted.launches)), sources)}};
}

Json to_json(const record::LaunchRecord& launch, const cards::Card& card, const std::vector<Metric>& counters,
             const std::vector<Metric>& metrics) {
  Json json = {{"kernel", launch.kernel.name},
               {"grid", to_json(launch.grid)},
               {"block", to_json(launch.block)},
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

std::string check_json(const grading::Result& result) {
  const Sources sources(result.sources, result.file);
  Json json = {{"format", kJsonFormat},
               {"lab", result.lab},
               {"backend", result.backend},
               {"score", result.only_row.empty() ? Json(result.score) : Json()},
               {"max_score", result.only_row.empty() ? Json(result.max_score) : Json()}};
  for (const char* list : {"checks", "kernels", "hazards", "counted", "differences"}) json[list] = Json::array();
  for (const grading::CheckResult& check : result.checks) json["checks"].push_back(to_json(result, check, sources));
  for (const grading::KernelUse& use : result.kernels)
    json["kernels"].push_back(to_json(use.kernel, use.launches, sources));
  for (const grading::Hazard& hazard : result.hazards) {
    const device::Finding& finding = hazard.finding;
    json["hazards"].push_back(placed({{"kind", name_of(finding.kind)},
                                      {"check", or_null(hazard.check)},
                                      {"message", finding.message},
                                      {"kernel", hazard.kernel},
                                      {"case", hazard.case_name},
                                      {"buffer", or_null(finding.buffer)},
                                      {"offset", finding.offset},
                                      {"block", to_json(finding.block)},
                                      {"thread", to_json(finding.thread)},
                                      {"count", finding.count},
                                      {"other", other_place(finding.other, sources)}},
                                     finding.where, sources));
    json["hazards"].back()["element"] = or_null(finding.element);
  }
  for (const grading::CountedCase& counted : result.counted) json["counted"].push_back(to_json(counted, sources));
  for (const grading::Difference& difference : result.differences) {
    json["differences"].push_back({{"case", difference.case_name},
                                   {"counter", difference.counter},
                                   {"emulator", difference.emulator},
                                   {"gpu", difference.gpu}});
  }
  json.update({{"cases", {{"total", result.cases}, {"run", result.cases_run}, {"right", result.cases_right}}},
               {"failed_case", result.failed_case ? to_json(*result.failed_case) : Json()},
               {"file", result.file},
               {"device", result.device},
               {"gpu", or_null(result.gpu)},
               {"notes", result.notes},
               {"compiler_output", result.compiler_output},
               {"program_output", result.program_output},
               {"seed", result.seed},
               {"source_hash", result.source_hash},
               {"lab_hash", result.lab_hash},
               {"ptx_hash", or_null(result.ptx_hash)},
               {"warplab_version", result.warplab_version},
               {"nvcc_version", result.nvcc_version},
               {"confinement", {{"compile", result.compile_confinement}, {"run", result.run_confinement}}},
               {"timings", Json::object()}});
  for (const grading::Timing& timing : result.timings) json["timings"][timing.phase] = timing.seconds;
  json["bench"] = result.bench ? bench_case_json(*result.bench, sources) : Json();
  return dump(json, 2) + '\n';
}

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
    Json entry = to_json(kernel, summary->traffic.launches, sources);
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
