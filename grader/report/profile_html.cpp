#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/estimate_facts.hpp"
#include "grader/report/estimate_html.hpp"
#include "grader/report/figures.hpp"
#include "grader/report/html_parts.hpp"
#include "grader/report/profile.hpp"
#include "grader/report/profile_summary.hpp"
#include "grader/report/source_view.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

constexpr size_t kMostLaunchRows = 500, kMostLineRows = 40;

Html html_unless_empty(const Table& table) { return table.rows.empty() ? Html{} : table.html(); }

Fields time_fields(const KernelSummary& kernel, const cards::Card& card, const Sources& sources) {
  if (!kernel.traffic.estimate) return {};
  return {{"sentence", time_sentence(kernel.traffic, card)},
          {"estimate", estimate_html(*kernel.traffic.estimate)},
          {"launch_times", html_unless_empty(launch_times_table(kernel, kMostLaunchRows))},
          {"line_times", html_unless_empty(line_times_table(kernel.traffic, sources, kMostLineRows))}};
}

Fields kernel_fields(const KernelSummary& kernel, size_t index, const profiling::Profile& profile,
                     const std::vector<Metric>& metrics, const Sources& sources) {
  List tables;
  for (size_t i = 0; !metrics.empty() && i < kernel.launches.size() && i < kMostLaunchRows; ++i) {
    tables.emplace_back(Fields{{"open", i == 0},
                               {"launch", launch_label(kernel, i)},
                               {"table", metrics_table(*kernel.launches[i].record, profile.card, metrics).html()}});
  }
  Html sweeps;
  for (const Series& series : kernel.sweeps) sweeps += series_figure(series);
  return {{"index", index},
          {"short_name", kernel.short_name(40)},
          {"name", kernel.name(400)},
          {"quote", quote_html(kernel.kernel->where, sources)},
          {"resources", resources_sentence(*kernel.typical)},
          {"launches", launches_table(kernel, profile.card, kMostLaunchRows).html()},
          {"instructions", html_unless_empty(instructions_table(kernel.traffic, sources, kMostLineRows))},
          {"time", time_fields(kernel, profile.card, sources)},
          {"metrics", tables},
          {"sweeps", sweeps},
          {"diagnoses", diagnoses_html(kernel.diagnoses, profile.card, sources)},
          {"traffic", kernel.traffic.buffers.empty() ? Html{} : traffic_figure(diagnosis::flows_of(kernel.traffic))},
          {"waves", waves_figure(*kernel.typical, profile.card)}};
}

}  // namespace

std::string profile_html(const profiling::Profile& profile, const std::vector<Metric>& metrics,
                         const PageExtras& extras) {
  const Sources sources(profile.sources, profile.file);
  const std::vector<KernelSummary> kernels = summarise(profile, metrics);
  std::vector<std::pair<std::string, std::string>> facts = profile_facts(profile);
  facts.emplace_back("Arguments", join(profile.arguments, " "));
  facts.emplace_back("Stopped", profile.unsupported);
  facts.emplace_back("Exit status", std::to_string(profile.exit_status));

  std::vector<Flag> flags;
  const names::KernelNames kernel_name = kernel_names(profile, profile.kernels);
  Html warnings;
  for (const Warning& warning : warnings_of(profile)) {
    warnings += hazard_html(as_title(warning.kind), warning.where, warning.other, kernel_name.briefly(warning.message),
                            warplab::format("Seen {}{}.", counted(warning.count, "time"),
                                            warning.kernel.empty() ? "" : " in " + kernel_name.brief(warning.kernel)),
                            sources);
    flags.push_back({warning.where, as_title(warning.kind)});
    flags.push_back({warning.other, as_title(warning.kind)});
  }
  List sections;
  std::vector<RooflinePoint> points;
  for (const KernelSummary& kernel : kernels) {
    sections.emplace_back(kernel_fields(kernel, sections.size(), profile, metrics, sources));
    points.push_back({kernel.short_name(400), kernel.traffic});
    flags.push_back({kernel.kernel->where, ""});
    for (const diagnosis::Diagnosis& found : kernel.diagnoses)
      flags.push_back({found.where, std::string(diagnosis::title(found.pattern))});
  }
  const std::string title = "Profile of " + printable_line(profile.file);
  const diagnosis::Traffic traffic = diagnosis::traffic_of(record::fold(profile.launches));
  return source_page(
      title, render("profile",
                    {{"title", title},
                     {"facts", facts_html(facts)},
                     {"kernels_table", kernels.size() > 1 ? kernels_table(kernels).html() : Html{}},
                     {"times_table", kernels.size() > 1 ? html_unless_empty(kernel_times_table(kernels)) : Html{}},
                     {"findings_table",
                      kernels.size() > 1 ? html_unless_empty(findings_table(kernels, sources, kMostLineRows)) : Html{}},
                     {"roofline", roofline_figure(points)},
                     {"warnings", warnings},
                     {"kernels", sections},
                     {"sampled", traffic.sampled},
                     {"source", source_view(sources, {flags, traffic, traffic.lines}, extras.listing)}}));
}

}  // namespace warplab::report
