#include "grader/report/json_parts.hpp"

#include <cmath>

#include "grader/device/counter_table.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {

std::string dump(const Json& json, int indent) { return json.dump(indent, ' ', true, Json::error_handler_t::replace); }

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json placed(Json json, const device::SourceLine& where, const Sources& sources) {
  json["file"] = where.line > 0 ? Json(sources.label(where.file)) : Json();
  json["line"] = where.line > 0 ? Json(where.line) : Json();
  return json;
}

Json dimensions_json(const device::Dim3& dimensions) { return {dimensions.x, dimensions.y, dimensions.z}; }

Json other_place(const device::SourceLine& where, const Sources& sources) {
  return where.line > 0 ? placed(Json::object(), where, sources) : Json();
}

Json kernel_json(const record::KernelInfo& kernel, uint64_t launches, const Sources& sources) {
  Json json = placed({{"name", kernel.name}, {"launches", launches}}, kernel.where, sources);
  json.update({{"registers", kernel.resources.registers},
               {"static_shared_bytes", kernel.resources.static_shared_bytes},
               {"local_bytes", kernel.resources.local_bytes},
               {"spill_bytes", kernel.resources.spill_bytes}});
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

double to_the_nanosecond(double time_us) { return std::round(time_us * 1e3) / 1e3; }

Json diagnosis_json(std::string_view pattern, std::string_view title, const std::string& message,
                    const device::SourceLine& where, const Sources& sources) {
  return placed({{"pattern", pattern}, {"title", title}, {"message", message}}, where, sources);
}

Json diagnosis_list(const std::vector<diagnosis::Diagnosis>& diagnoses, const Sources& sources) {
  Json list = Json::array();
  for (const diagnosis::Diagnosis& found : diagnoses) {
    list.push_back(diagnosis_json(diagnosis::id(found.pattern), diagnosis::title(found.pattern), found.message,
                                  found.where, sources));
    if (found.time_us) list.back()["estimate"] = {{"time_us", to_the_nanosecond(*found.time_us)}};
  }
  return list;
}

Json counters_json(const device::Counters& counters) {
  Json json = Json::object();
  for (const device::Counter counter : device::kCounters) json[device::info(counter).name] = counters[counter];
  return json;
}

Json estimate_json(const device::Estimate& estimate) {
  const auto share = [](double value) { return std::round(value * 1e4) / 1e4; };
  Json units = Json::object();
  for (size_t unit = 0; unit < device::kUnits; ++unit)
    units[std::string(device::kBoundNames[unit].id)] = share(estimate.shares[unit]);
  return {{"time_us", to_the_nanosecond(estimate.time_us)},
          {"bound", device::name_of(estimate.bound).id},
          {"l2_read_sectors", estimate.l2_read_sectors},
          {"l2_write_sectors", estimate.l2_write_sectors},
          {"dram_read_bytes", estimate.dram_read_bytes},
          {"dram_write_bytes", estimate.dram_write_bytes},
          {"l1_hit_rate", share(estimate.l1_hit_rate)},
          {"l2_hit_rate", share(estimate.l2_hit_rate)},
          {"achieved_occupancy", share(estimate.achieved_occupancy)},
          {"share_of_peak", units},
          {"peaks",
           {{"fp32_flops", estimate.peak_fp32_flops},
            {"fp64_flops", estimate.peak_fp64_flops},
            {"dram_bytes", estimate.peak_dram_bytes}}}};
}

Json bench_case_json(const grading::BenchCase& call, const Sources& sources) {
  const bool timed = call.failure.empty();
  const std::optional<device::Estimate>& estimate = call.totals.estimate;
  return {{"time_us", timed ? Json(to_the_nanosecond(call.time_us)) : Json()},
          {"share_of_copy", timed ? Json(call.share_of_copy) : Json()},
          {"estimated", call.estimated},
          {"bound", estimate ? Json(device::name_of(estimate->bound).id) : Json()},
          {"case", call.name},
          {"failure", or_null(call.failure)},
          {"launches", call.launches.size()},
          {"job_load_bytes", call.job_load_bytes},
          {"job_write_bytes", call.job_write_bytes},
          {"sampled", call.totals.sampled},
          {"extrapolated", call.extrapolated},
          {"estimate", estimate ? estimate_json(*estimate) : Json()},
          {"diagnoses", diagnosis_list(call.diagnoses, sources)},
          {"job_flops", call.job_flops > 0 ? Json(call.job_flops) : Json()}};
}

}  // namespace warplab::report
