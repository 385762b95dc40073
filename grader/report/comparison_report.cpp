#include <algorithm>

#include "common/decimal.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/report/estimate_html.hpp"
#include "grader/report/html_parts.hpp"
#include "grader/report/json_parts.hpp"
#include "grader/report/speed.hpp"
#include "grader/report/table.hpp"
#include "grader/report/text_parts.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

using comparison::Comparison;
using comparison::Version;

template <class Test>
bool any_version(const Comparison& compared, Test test) {
  return std::any_of(compared.versions.begin(), compared.versions.end(), test);
}

/// "2  padded.cu", without folders unless two files would then have one name.
std::string version_label(const Comparison& compared, size_t index) {
  const fs::path file = compared.versions[index].file;
  const bool twin = any_version(compared, [&](const Version& other) {
    return other.file != file && fs::path(other.file).filename() == file.filename();
  });
  return warplab::format("{}  {}", index + 1, printable_line((twin ? file : file.filename()).string()));
}

std::vector<std::pair<std::string, std::string>> comparison_facts(const Comparison& compared) {
  std::vector<std::string> devices;
  devices.reserve(compared.versions.size());
  for (const Version& version : compared.versions)
    devices.push_back(version.card + (version.unchecked ? " (from a data sheet, unchecked)" : ""));
  if (std::equal(devices.begin() + 1, devices.end(), devices.begin())) devices.resize(1);
  std::vector<std::pair<std::string, std::string>> facts = {
      {"Compare", compared.lab.empty() ? "saved profiles, each over all its launches"
                                       : compared.lab + ", with " + compared.case_name},
      {devices.size() > 1 ? "Cards" : "Card", listed(devices)}};
  if (any_version(compared, [](const Version& v) { return v.totals.sampled; })) {
    facts.emplace_back("Sampled", "Only some blocks ran, and their counts are scaled up to the whole grid.");
  }
  if (any_version(compared, [](const Version& v) { return v.failure.empty() && !v.time_us; })) {
    facts.emplace_back("Note",
                       "A profile with no time was saved without estimates. Profile the program again to get them.");
  }
  return facts;
}

Table times_table(const Comparison& compared) {
  const bool measured = any_version(compared, [](const Version& v) { return !v.estimated; });
  Table table{.heads = {"file", measured ? "estimated to\nbe bound by" : "bound by",
                        measured ? "measured\ntime" : "estimated\ntime", "of a copy's\nspeed"},
              .text_columns = 2};
  for (const Version& version : compared.versions) {
    const std::optional<device::Estimate>& estimate = version.totals.estimate;
    table.rows.push_back({{version_label(compared, table.rows.size()),
                           estimate ? std::string(device::name_of(estimate->bound).words) : "–",
                           version.time_us ? duration(*version.time_us) : "–",
                           version.share_of_copy ? decimal(*version.share_of_copy, 3) : "–"}});
  }
  if (compared.lab.empty()) table.drop_columns(3, 4);
  return table;
}

/// A column for each version. No rows if they do not differ.
Table contrasts_table(const Comparison& compared, bool estimates) {
  Table table{.heads = {estimates ? "estimates that differ" : "counts that differ"}};
  for (size_t i = 0; i < compared.versions.size(); ++i) table.heads.push_back(warplab::format("file {}", i + 1));
  for (const comparison::Contrast& contrast : compared.contrasts) {
    if (contrast.estimate != estimates) continue;
    Table::Row& row = table.rows.emplace_back(Table::Row{{contrast.name}});
    for (const std::optional<double>& value : contrast.values) row.cells.push_back(value ? decimal(*value, 0) : "n/a");
  }
  return table;
}

std::string finding_title(const comparison::Finding& finding) {
  return finding.line > 0 ? warplab::format("{} (line {})", finding.title, finding.line) : finding.title;
}

}  // namespace

std::string comparison_text(const Comparison& compared, const Terminal& terminal) {
  std::string out;
  for (const auto& [label, text] : comparison_facts(compared)) out += fact_text(label, text, terminal);
  for (const Table& table :
       {times_table(compared), contrasts_table(compared, false), contrasts_table(compared, true)}) {
    if (!table.rows.empty()) out += '\n' + table.text(terminal, 2);
  }
  for (size_t i = 0; i < compared.versions.size(); ++i) {
    const Version& version = compared.versions[i];
    std::vector<std::string> titles;
    for (const comparison::Finding& finding : version.findings) {
      if (titles.size() < 4) titles.push_back(finding_title(finding));
    }
    if (version.explanation.empty() && titles.empty()) continue;
    out += '\n' + terminal.wrap(terminal.paint(Tone::strong, version_label(compared, i)), 2);
    if (!version.explanation.empty()) out += terminal.wrap(printable(version.explanation), 5);
    if (!titles.empty()) out += terminal.wrap(printable("Findings: " + join(titles, "; ") + "."), 5);
  }
  return out;
}

std::string comparison_json(const Comparison& compared) {
  Json files = Json::array(), differences = Json::array();
  for (const Version& version : compared.versions) {
    const std::optional<device::Estimate>& estimate = version.totals.estimate;
    Json counters = counters_json(version.totals.scaled);
    for (const device::Counter counter : version.uncounted) counters.erase(device::info(counter).name);
    files.push_back({{"file", version.file},
                     {"time_us", version.time_us ? Json(to_the_nanosecond(*version.time_us)) : Json()},
                     {"bound", estimate ? Json(device::name_of(estimate->bound).id) : Json()},
                     {"estimated", version.estimated},
                     {"share_of_copy", version.share_of_copy ? Json(*version.share_of_copy) : Json()},
                     {"device", version.device},
                     {"failure", or_null(version.failure)},
                     {"explanation", version.explanation},
                     {"launches", version.totals.launches},
                     {"scaled", version.totals.sampled},
                     {"extrapolated", version.extrapolated},
                     {"counters", version.failure.empty() && !version.extrapolated ? counters : Json()},
                     {"estimate", estimate ? estimate_json(*estimate) : Json()}});
  }
  for (const comparison::Contrast& contrast : compared.contrasts) {
    Json values = Json::array();
    for (const std::optional<double>& value : contrast.values) values.push_back(value ? Json(*value) : Json());
    differences.push_back({{"figure", contrast.name}, {"estimated", contrast.estimate}, {"values", values}});
  }
  return dump({{"format", kJsonFormat},
               {"lab", or_null(compared.lab)},
               {"case", or_null(compared.case_name)},
               {"files", files},
               {"differences", differences}},
              2) +
         '\n';
}

std::string comparison_html(const Comparison& compared) {
  List tables, versions;
  std::vector<RooflinePoint> points;
  for (const Table& table :
       {times_table(compared), contrasts_table(compared, false), contrasts_table(compared, true)}) {
    if (!table.rows.empty()) tables.emplace_back(table.html());
  }
  for (const Version& version : compared.versions) {
    List findings;
    for (const comparison::Finding& finding : version.findings) {
      findings.emplace_back(Fields{{"title", finding_title(finding)}, {"message", prose(finding.message)}});
    }
    if (version.device == compared.versions.front().device && !version.extrapolated)
      points.push_back({fs::path(version.file).filename(), version.totals});
    versions.emplace_back(
        Fields{{"label", version_label(compared, versions.size())},
               {"explanation", prose(version.explanation)},
               {"estimate", version.totals.estimate ? estimate_html(*version.totals.estimate) : Html{}},
               {"findings", findings}});
  }
  const std::string title = compared.lab.empty() ? "Profiles compared" : "Versions of " + compared.lab;
  return report_page(title, render("comparison", {{"title", title},
                                                  {"facts", facts_html(comparison_facts(compared))},
                                                  {"tables", tables},
                                                  {"versions", versions},
                                                  {"roofline", roofline_figure(points)}}));
}

}  // namespace warplab::report
