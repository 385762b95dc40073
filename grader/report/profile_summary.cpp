#include "grader/report/profile_summary.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "common/decimal.hpp"
#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/cards/label.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/diagnosis/waves.hpp"
#include "grader/report/check_facts.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

using record::LaunchRecord;

/// A difference in fill between launches that is worth a column and a picture.
constexpr double kFillMatters = 0.15;

/// Those of the metrics that differ between the kernel's launches.
std::vector<Series> varying(const std::vector<const LaunchRecord*>& launches, const cards::Card& card,
                            const std::vector<Metric>& metrics) {
  std::vector<Series> found;
  for (const Metric& metric : metrics) {
    Series series{metric.name + (metric.estimated(*launches.front(), card) ? " (estimate)" : "")};
    for (const LaunchRecord* launch : launches) {
      if (const std::optional<double> value = metric.value(*launch, card)) series.values.push_back(*value);
    }
    if (series.values.size() == launches.size() && series.most() > 1.02 * series.least())
      found.push_back(std::move(series));
  }
  return found;
}

std::vector<Series> sweeps_of(const std::vector<const LaunchRecord*>& launches, const cards::Card& card,
                              const std::vector<Metric>& asked) {
  if (launches.size() < 3) return {};
  if (!asked.empty()) return varying(launches, card, asked);
  const std::vector<Metric> ratios = parse_metrics(
      {"global_load_sectors_per_request", "global_load_lines_per_request", "global_store_sectors_per_request",
       "shared_load_wavefronts_per_request", "shared_store_wavefronts_per_request", "fill"});
  std::vector<Series> found = varying(launches, card, ratios);
  std::erase_if(found, [](const Series& series) {
    return series.name == "fill" && series.most() - series.least() < kFillMatters;
  });
  if (found.empty()) found = varying(launches, card, parse_metrics({"global_load_sectors,global_store_sectors"}));
  for (Series& series : found)
    series.name = series.name == "fill" ? "fill (a model)" : replace_all(series.name, "_", " ");
  return found;
}

std::string label_of(const std::vector<int>& numbers, bool sampled) {
  std::vector<std::string> runs = runs_of(numbers);
  const bool cut = runs.size() > 3;
  if (cut) runs = {runs[0], runs[1], "…"};
  return join(runs, ",") + (sampled ? "*" : "") + (cut ? warplab::format(" (×{})", grouped(numbers.size())) : "");
}

/// The counts that the tables of kernels and of launches have a column for, with their heads.
constexpr std::pair<const char*, const char*> kColumns[] = {
    {"global_load_requests", "load\nrequests"}, {"global_load_sectors", "load\nsectors"},
    {"global_load_lines", "load\nlines"},       {"global_write_requests", "write\nrequests"},
    {"global_write_sectors", "write\nsectors"}, {"shared_wavefronts", "shared\nwavefronts"}};

void add_heads(Table& table) {
  for (const auto& [counter, head] : kColumns) table.heads.emplace_back(head);
}

void add_counts(std::vector<std::string>& cells, const std::optional<device::Counters>& counters) {
  for (const auto& [counter, head] : kColumns) {
    const uint64_t count = counters ? device::find_counter(counter)->of(*counters) : 0;
    cells.push_back(count > 0 ? grouped(count) : "–");
  }
}

}  // namespace

std::vector<KernelSummary> summarise(const profiling::Profile& profile, const std::vector<Metric>& metrics) {
  std::vector<KernelSummary> kernels;
  std::map<std::string, size_t> places;
  for (const diagnosis::KernelReview& review : profile.reviews) {
    places[review.kernel->mangled] = kernels.size();
    kernels.push_back({review});
  }
  std::vector<std::vector<const LaunchRecord*>> in_order(kernels.size());
  std::map<const LaunchRecord*, std::vector<int>> numbers;
  for (size_t i = 0; i < profile.launches.size(); ++i) {
    const LaunchRecord* launch = profile.launches[i].get();
    in_order[places.at(launch->kernel.mangled)].push_back(launch);
    numbers[launch].push_back(static_cast<int>(i + 1));
  }

  const names::KernelNames kernel_name = kernel_names(profile, profile.kernels);
  for (size_t i = 0; i < kernels.size(); ++i) {
    KernelSummary& kernel = kernels[i];
    const record::KernelInfo& own = *kernel.kernel;
    kernel.brief = kernel_name.brief(own.short_name());
    const auto namesake = [&](const record::KernelInfo& other) {
      return other.where.file != own.where.file && other.short_name() == own.short_name();
    };
    if (profile.files.size() > 1 && own.where.line > 0 && std::ranges::any_of(profile.kernels, namesake)) {
      kernel.origin = " in " + own.where.file;
    }
    kernel.sweeps = sweeps_of(in_order[i], profile.card, metrics);
    for (const auto& launch : kernel.launches)
      kernel.labels.push_back(label_of(numbers[launch.record], launch.record->sampled));
  }
  return kernels;
}

std::vector<Warning> warnings_of(const profiling::Profile& profile) {
  std::vector<Warning> warnings;
  for (const record::InvalidLaunch& launch : profile.invalid_launches) {
    warnings.push_back(
        {"invalid-launch", launch.kernel.short_name(), launch.kernel.where, {}, launch.message, launch.count});
  }
  for (const record::FoldedLaunch& launch : record::fold(profile.launches)) {
    const device::LaunchReport& report = launch.record->report;
    if (report.outcome == device::Outcome::completed || report.outcome == device::Outcome::unsupported) continue;
    warnings.push_back({std::string(name_of(report.outcome)),
                        launch.record->kernel.short_name(),
                        report.where,
                        {},
                        report.message,
                        launch.times});
  }
  for (const auto& [finding, kernel] : profile.hazards) {
    warnings.push_back({std::string(name_of(finding.kind)), record::KernelInfo{kernel}.short_name(), finding.where,
                        finding.other, finding.message, finding.count});
  }
  return warnings;
}

std::vector<std::pair<std::string, std::string>> profile_facts(const profiling::Profile& profile) {
  const backend::BackendChoice& backend = profile.backend;
  std::vector<std::pair<std::string, std::string>> facts = {
      {"Back end",
       backend_sentence(backend.name(), cards::label_with_file(profile.card), backend.gpu ? backend.gpu->name : "")}};
  if (!backend.reason.empty()) facts.emplace_back("", backend.reason);
  if (profile.files.size() > 1)
    facts.emplace(facts.begin(), "Files", printable_line(shortened(join(profile.files, ", "), 600)));

  // Each file that uses a header's kernel has a copy, and one that runs stands for all.
  const auto identity = [](const record::KernelInfo& kernel) { return kernel.name + kernel.where.file; };
  std::set<std::string> launched;
  uint64_t run = 0, all = 0;
  bool scaled = false;
  for (const record::FoldedLaunch& launch : record::fold(profile.launches)) {
    launched.insert(identity(launch.record->kernel));
    if (!launch.record->sampled) continue;
    scaled |= launch.record->report.scaled;
    run += launch.record->report.blocks_run * launch.times;
    all += launch.record->grid.volume() * launch.times;
  }
  const bool filtered = profile.launches_run > profile.launches.size();
  facts.emplace_back("Launches", filtered
                                     ? warplab::format("{} reported, of {} that ran", grouped(profile.launches.size()),
                                                       grouped(profile.launches_run))
                                     : grouped(profile.launches.size()));
  std::map<std::string, int> overloads;
  for (const record::KernelInfo& kernel : profile.kernels) ++overloads[kernel.short_name()];
  std::vector<names::ListedKernel> idle;
  for (const record::KernelInfo& kernel : profile.kernels) {
    // Libraries instantiate kernels that they never use; those have no line in the user's files.
    const bool own = kernel.where.line > 0 && !kernel.where.file.starts_with('/');
    if (!own || launched.contains(identity(kernel))) continue;
    const std::string name = kernel.short_name();
    idle.push_back(
        {name, overloads[name] > 1 ? warplab::format(" ({}:{})", kernel.where.file, kernel.where.line) : ""});
  }
  if (!idle.empty() && !filtered && profile.unsupported.empty())
    facts.emplace_back("Not run", kernel_names(profile, profile.kernels).list(idle) + ": defined, but never launched");
  if (all > 0) {
    facts.emplace_back(
        scaled ? "Scaled" : "Sampled",
        warplab::format(
            "In the launches marked *, {} of {} blocks ran. {}", grouped(run), grouped(all),
            scaled ? "Their counts and times are scaled up to the whole grid, so these counts are estimates too."
                   : "Their counts are not scaled up, but estimates are for every block."));
  }
  for (const std::string& note : profile.notes) facts.emplace_back("Note", note);
  return facts;
}

std::string resources_sentence(const LaunchRecord& launch) {
  const cards::Resources& resources = launch.kernel.resources;
  std::vector<std::string> parts = {counted(resources.registers, "register")};
  if (const uint64_t shared = resources.static_shared_bytes + launch.dynamic_shared_bytes)
    parts.push_back(grouped(shared) + " B shared");
  if (resources.local_bytes > 0) parts.push_back(grouped(resources.local_bytes) + " B local");
  if (resources.spill_bytes > 0) parts.push_back(grouped(resources.spill_bytes) + " B spilled");
  const cards::Occupancy& occupancy = launch.occupancy;
  parts.push_back(warplab::format("theoretical occupancy {}{}", percent(occupancy.fraction),
                                  " (limited by " + occupancy.limited_by + ")"));
  if (const auto achieved = diagnosis::reading(launch, "achieved_occupancy"))
    parts.push_back("achieved " + percent(*achieved));
  return join(parts, ", ");
}

std::string launch_label(const KernelSummary& kernel, size_t index) {
  const LaunchRecord& launch = *kernel.launches[index].record;
  return warplab::format("launch {}: grid {}, block {}", kernel.labels[index], shape(launch.grid), shape(launch.block));
}

Table kernels_table(const std::vector<KernelSummary>& kernels) {
  Table table{.heads = {"kernel", "launches"}, .narrowest = kKernelColumn};
  add_heads(table);
  for (const KernelSummary& kernel : kernels) {
    const bool sampled = std::any_of(kernel.launches.begin(), kernel.launches.end(),
                                     [](const auto& launch) { return launch.record->sampled; });
    Table::Row row{{printable_line(kernel.short_name(120)), grouped(kernel.traffic.launches) + (sampled ? "*" : "")}};
    add_counts(row.cells, kernel.traffic.counted > 0 ? std::optional(kernel.traffic.counters) : std::nullopt);
    table.rows.push_back(std::move(row));
  }
  table.drop_empty_columns();
  return table;
}

Table launches_table(const KernelSummary& kernel, const cards::Card& card, size_t most_rows) {
  Table table{.heads = {"launch", "grid", "block"}};
  add_heads(table);
  const bool with_fill = std::any_of(kernel.launches.begin(), kernel.launches.end(), [&](const auto& launch) {
    return std::abs(diagnosis::fill_of(*launch.record, card) - diagnosis::fill_of(*kernel.typical, card)) >=
           kFillMatters;
  });
  if (with_fill) table.heads.emplace_back("fill\n(model)");
  for (const record::FoldedLaunch& launch : kernel.launches) {
    if (table.rows.size() == most_rows) {
      table.rows.push_back(
          {{warplab::format("… and {} more, which --csv and --json have", grouped(kernel.launches.size() - most_rows))},
           Tone::faint});
      break;
    }
    const LaunchRecord& record = *launch.record;
    Table::Row row{{kernel.labels[table.rows.size()], shape(record.grid), shape(record.block)}};
    add_counts(row.cells, record.counters());
    if (with_fill) row.cells.push_back(warplab::format("{:.2f}", diagnosis::fill_of(record, card)));
    table.rows.push_back(std::move(row));
  }
  if (kernel.traffic.launches > kernel.launches.size()) {
    table.rows.push_back({{"Launches that are alike share a row, which has the counts of one."}, Tone::faint});
  }
  table.drop_empty_columns();
  return table;
}

std::string line_cell(const device::SourceLine& where, const Sources& sources) {
  const std::string place = sources.in_main_file(where) ? std::to_string(where.line) : sources.place(where);
  return (place.empty() ? "unknown line" : place + "  ") + sources.quote(where);
}

Table instructions_table(const diagnosis::Traffic& traffic, const Sources& sources, size_t most_rows) {
  using enum device::Counter;
  std::vector<const diagnosis::LineTotal*> lines;
  for (const diagnosis::LineTotal& line : traffic.lines) {
    if (line.counters[warp_instructions] > 0) lines.push_back(&line);
  }
  std::stable_sort(lines.begin(), lines.end(),
                   [](auto* a, auto* b) { return a->counters[warp_instructions] > b->counters[warp_instructions]; });
  lines.resize(std::min(lines.size(), most_rows));
  std::sort(lines.begin(), lines.end());  // Back into the order of the source.

  Table table{.heads = {"line", "warp\ninstructions", "lanes\nof 32", "float\nflops", "double\nflops",
                        "tensor\ninstructions", "divergent\nbranches", "local\nsectors"}};
  const auto add = [&table](const std::string& label, const device::Counters& c) {
    const auto cell = [](uint64_t count) { return count > 0 ? grouped(count) : "–"; };
    table.rows.push_back({{label, cell(c[warp_instructions]), per(c[lane_instructions], c[warp_instructions]),
                           cell(c[fp32_flops]), cell(c[fp64_flops]), cell(c[tensor_instructions]),
                           cell(c[divergent_branches]), cell(c[local_load_sectors] + c[local_store_sectors])}});
  };
  for (const diagnosis::LineTotal* line : lines) add(shortened(line_cell(line->where, sources), 100), line->counters);
  if (traffic.counters[warp_instructions] > 0) add("all lines", traffic.counters);
  table.drop_empty_columns();
  return table;
}

Table metrics_table(const LaunchRecord& launch, const cards::Card& card, const std::vector<Metric>& metrics) {
  Table table{.heads = {"metric", "value", ""}};
  for (const Metric& metric : metrics) {
    const std::optional<double> value = metric.value(launch, card);
    const std::string text = value ? decimal(*value, metric.whole ? 0 : 2) + (metric.unit == "%" ? "%" : "") : "n/a";
    table.rows.push_back({{metric.name, text, metric.estimated(launch, card) ? "(estimate)" : ""}});
  }
  if (std::all_of(table.rows.begin(), table.rows.end(),
                  [](const Table::Row& row) { return row.cells.back().empty(); })) {
    table.drop_columns(2, 3);
  }
  return table;
}

}  // namespace warplab::report
