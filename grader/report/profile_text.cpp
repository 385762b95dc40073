#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/estimate_facts.hpp"
#include "grader/report/profile.hpp"
#include "grader/report/profile_summary.hpp"
#include "grader/report/text_parts.hpp"
#include "grader/report/text_pictures.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

using device::Site;
using device::Space;

constexpr size_t kMostLaunches = 12, kMostAccesses = 12, kMostWarnings = 10, kMostLines = 4, kMostFindings = 5;
constexpr size_t kLongestHeading = 160;

std::string unless_empty(const Table& table, const Terminal& terminal) {
  return table.rows.empty() ? "" : '\n' + table.text(terminal, 2);
}

/// The costliest accesses to one kind of memory, under the lines that make them.
std::string lines_text(const std::vector<Site>& all, Space space, const Sources& sources, const Terminal& terminal) {
  std::vector<const Site*> sites;
  for (const Site& site : all) {
    if (site.space == space) sites.push_back(&site);
  }
  if (sites.empty()) return "";
  const size_t left_out = sites.size() - std::min(sites.size(), kMostAccesses);
  std::stable_sort(sites.begin(), sites.end(),
                   [](auto* a, auto* b) { return diagnosis::cost(*a) > diagnosis::cost(*b); });
  sites.resize(sites.size() - left_out);
  std::sort(sites.begin(), sites.end());  // Back into the order of `all`, which they point into.

  Table table{.heads = {"shared memory", "requests", "wavefronts", "per req. (ideal)"}};
  if (space == Space::global)
    table.heads = {"global memory", "requests", "sectors", "sectors per\nreq. (ideal)", "lines per\nreq. (ideal)"};
  const Site* before = nullptr;
  for (const Site* site : sites) {
    if (!before || before->where != site->where) {
      table.rows.push_back({{line_cell(site->where, sources)}, Tone::accent});
    }
    before = site;
    const auto with_ideal = [site](double count, double ideal) {
      return warplab::format("{} ({})", per(count, site->requests), per(ideal, site->requests));
    };
    Table::Row row{{(diagnosis::wasteful(*site) ? "! " : "  ") + access_name(*site), grouped(site->requests),
                    grouped(diagnosis::cost(*site)), with_ideal(diagnosis::cost(*site), site->ideal)},
                   diagnosis::wasteful(*site) ? Tone::bad : Tone::plain};
    if (space == Space::global) row.cells.push_back(with_ideal(site->lines, ideal_lines(*site)));
    table.rows.push_back(std::move(row));
  }
  if (left_out > 0)
    table.rows.push_back({{warplab::format("… and {} more, which --html and --json have", left_out)}, Tone::faint});
  return '\n' + table.text(terminal, 2);
}

std::string asked_text(const KernelSummary& kernel, const cards::Card& card, const std::vector<Metric>& metrics,
                       const Terminal& terminal) {
  // Nsight Compute's long names differ only at the end, so they overflow a narrow terminal rather than be clipped.
  Terminal unbounded = terminal;
  unbounded.width = SIZE_MAX;
  std::string out;
  for (size_t i = 0; i < kernel.launches.size(); ++i) {
    out += '\n' + terminal.wrap(launch_label(kernel, i), 2);
    out += metrics_table(*kernel.launches[i].record, card, metrics).text(unbounded, 2);
  }
  return out;
}

std::string counts_text(const KernelSummary& kernel, const cards::Card& card, const Sources& sources,
                        const Terminal& terminal) {
  const std::vector<Site> sites = diagnosis::by_line(kernel.traffic);
  std::string out = '\n' + launches_table(kernel, card, kMostLaunches).text(terminal, 2) +
                    lines_text(sites, Space::global, sources, terminal) +
                    lines_text(sites, Space::shared, sources, terminal) +
                    unless_empty(instructions_table(kernel.traffic, sources, kMostLines), terminal);
  if (const std::optional<device::Estimate>& estimate = kernel.traffic.estimate) {
    out += '\n' + terminal.wrap(terminal.paint(Tone::strong, time_sentence(kernel.traffic, card)), 2) +
           estimate_text(*estimate, terminal) + unless_empty(launch_times_table(kernel, kMostLaunches), terminal) +
           unless_empty(line_times_table(kernel.traffic, sources, kMostLines), terminal);
  }
  out += diagnoses_text(kernel.diagnoses, card, sources, terminal);
  const bool partial = std::any_of(
      kernel.diagnoses.begin(), kernel.diagnoses.end(),
      [](const diagnosis::Diagnosis& found) { return found.pattern == diagnosis::Pattern::partial_sectors; });
  return partial ? out + '\n' + traffic_picture(diagnosis::flows_of(kernel.traffic), terminal) : out;
}

std::string warnings_text(const profiling::Profile& profile, const Sources& sources, const Terminal& terminal) {
  const std::vector<Warning> warnings = warnings_of(profile);
  const names::KernelNames kernels = kernel_names(profile, profile.kernels);
  std::string out;
  for (size_t i = 0; i < warnings.size() && i < kMostWarnings; ++i) {
    const Warning& warning = warnings[i];
    const std::string title =
        warplab::format("! Warning: {}{}{}", replace_all(warning.kind, "-", " "),
                        warning.kernel.empty() ? "" : " in " + printable_line(kernels.brief(warning.kernel)),
                        warning.count > 1 ? warplab::format(", {} times", grouped(warning.count)) : "");
    out += '\n' + terminal.wrap("", terminal.paint(Tone::warning, title), 2);
    if (warning.other != warning.where) out += quote_text(warning.other, sources, terminal);
    out += quote_text(warning.where, sources, terminal) + terminal.wrap(printable(kernels.briefly(warning.message)), 4);
  }
  if (warnings.size() > kMostWarnings) {
    out += warplab::format("\n… and {}, which --html and --json have\n",
                           counted(warnings.size() - kMostWarnings, "more warning"));
  }
  return out;
}

}  // namespace

std::string profile_text(const profiling::Profile& profile, const std::vector<Metric>& metrics,
                         const Terminal& terminal) {
  const Sources sources(profile.sources, profile.file);
  const std::vector<KernelSummary> kernels = summarise(profile, metrics);
  std::string out = fact_text("Profile", printable_line(profile.file), terminal, Tone::strong);
  for (const auto& [label, text] : profile_facts(profile)) {
    const bool alarming = label == "Not run" || label == "Sampled";
    out += fact_text(label, text, terminal, label.empty() ? Tone::faint : alarming ? Tone::warning : Tone::plain);
  }
  out += warnings_text(profile, sources, terminal);
  if (kernels.size() > 1 && metrics.empty()) {
    for (const Table& table :
         {kernels_table(kernels), kernel_times_table(kernels), findings_table(kernels, sources, kMostFindings)}) {
      out += unless_empty(table, terminal);
    }
  }

  for (const KernelSummary& kernel : kernels) {
    out += '\n' + terminal.paint(Tone::faint, repeated("─", terminal.width)) + '\n';
    const bool fits = kernel.kernel->name.size() <= kLongestHeading;
    const std::string heading = fits ? kernel.name(kLongestHeading) : kernel.short_name(kLongestHeading);
    out += terminal.wrap("", terminal.paint(Tone::strong, printable_line(heading)), 4);
    out += terminal.wrap(terminal.paint(Tone::faint, resources_sentence(*kernel.typical)), 2);
    out += metrics.empty() ? counts_text(kernel, profile.card, sources, terminal)
                           : asked_text(kernel, profile.card, metrics, terminal);
    if (!kernel.sweeps.empty()) out += '\n';
    for (const Series& series : kernel.sweeps) out += series_picture(series, terminal);
  }
  if (!profile.unsupported.empty()) out += '\n' + fact_text("Stopped", profile.unsupported, terminal, Tone::bad);
  return out;
}

}  // namespace warplab::report
