#include "grader/report/metrics.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/report/metric_definitions.hpp"

namespace warplab::report {
namespace {

std::vector<MetricDefinition> definitions() {
  std::vector<MetricDefinition> all = count_metrics();
  for (MetricDefinition& definition : estimate_metrics()) all.push_back(std::move(definition));
  return all;
}

std::vector<std::string> names_of(const MetricDefinition& definition) {
  std::vector<std::string> names = {definition.name};
  names.insert(names.end(), definition.nvprof.begin(), definition.nvprof.end());
  for (const std::string& name : definition.nsight) {
    names.push_back(name);
    if (name.ends_with(".sum")) names.push_back(name.substr(0, name.size() - 4));
  }
  return names;
}

Error unknown_metric(const std::string& name, const std::vector<MetricDefinition>& all) {
  std::string advice;
  if (contains(name, "stall")) advice = " warplab does not tell a warp's reasons for stalling apart: use ncu for it.";
  if (contains(name, "global_op_atom") || contains(name, "global_op_red")) {
    advice = " warplab counts _atom and _red together, as global_atomic_requests and global_atomic_sectors.";
  }
  std::vector<std::string> known;
  for (const MetricDefinition& definition : all) {
    for (std::string& alias : names_of(definition)) known.push_back(std::move(alias));
  }
  return Error{
      warplab::format("There is no metric '{}'.{} `warplab profile --list-metrics` shows those that there are.",
                      printable_line(name), advice.empty() ? did_you_mean(name, known) : advice)};
}

}  // namespace

std::optional<double> Metric::value(const record::LaunchRecord& launch, const cards::Card& card) const {
  if (estimated(launch, card)) return estimate(launch, card);
  return counted ? counted(launch, card) : std::nullopt;
}

bool Metric::estimated(const record::LaunchRecord& launch, const cards::Card& card) const {
  return estimate && launch.report.estimate && !(counted && counted(launch, card));
}

std::vector<Metric> parse_metrics(const std::vector<std::string>& lists) {
  const std::vector<MetricDefinition> all = definitions();
  std::vector<Metric> metrics;
  const auto add = [&metrics](const std::string& name, const MetricDefinition& definition) {
    if (std::any_of(metrics.begin(), metrics.end(), [&](const Metric& metric) { return metric.name == name; })) return;
    metrics.push_back({name, definition.unit, definition.whole, definition.value, definition.estimate});
  };
  for (const std::string& field : split(join(lists, ","), ',')) {
    const std::string name(trim(field));
    if (name.empty()) continue;
    bool known = false;
    for (const MetricDefinition& definition : all) {
      const std::vector<std::string> names = names_of(definition);
      if (name != "all" && std::find(names.begin(), names.end(), name) == names.end()) continue;
      add(name == "all" ? definition.name : name, definition);
      known = true;
    }
    if (!known) throw unknown_metric(name, all);
  }
  return metrics;
}

std::vector<std::string> estimated_names(const record::LaunchRecord& launch, const cards::Card& card,
                                         const std::vector<Metric>& metrics) {
  std::vector<std::string> names;
  for (const Metric& metric : metrics) {
    if (metric.estimated(launch, card)) names.push_back(metric.name);
  }
  return names;
}

std::vector<Metric> counter_metrics() {
  std::vector<std::string> names;
  names.reserve(device::kCounters.size());
  for (const device::Counter counter : device::kCounters) names.push_back(device::info(counter).name);
  return parse_metrics(names);
}

std::string metrics_text(const Terminal& terminal) {
  std::string out;
  for (const MetricDefinition& definition : definitions()) {
    out += warplab::format("{} ({}{})\n", terminal.paint(Tone::strong, definition.name), definition.unit,
                           !definition.estimate ? ""
                           : definition.value   ? ", an estimate without a GPU"
                                                : ", an estimate");
    for (const std::string& name : definition.nsight)
      out += warplab::format("  {} {}\n", terminal.paint(Tone::faint, "ncu   "), name);
    for (const std::string& name : definition.nvprof)
      out += warplab::format("  {} {}\n", terminal.paint(Tone::faint, "nvprof"), name);
  }
  return out + '\n' + terminal.wrap("Fill is a model. `all` asks for every metric.");
}

}  // namespace warplab::report
