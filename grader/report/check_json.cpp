#include "grader/report/check.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/json_parts.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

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
    json["kernels"].push_back(kernel_json(use.kernel, use.launches, sources));
  for (const grading::Hazard& hazard : result.hazards) {
    const device::Finding& finding = hazard.finding;
    json["hazards"].push_back(placed({{"kind", name_of(finding.kind)},
                                      {"check", or_null(hazard.check)},
                                      {"message", finding.message},
                                      {"kernel", hazard.kernel},
                                      {"case", hazard.case_name},
                                      {"buffer", or_null(finding.buffer)},
                                      {"offset", finding.offset},
                                      {"block", dimensions_json(finding.block)},
                                      {"thread", dimensions_json(finding.thread)},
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

}  // namespace warplab::report
