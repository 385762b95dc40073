#include "grader/report/estimate_facts.hpp"

#include <algorithm>
#include <cmath>

#include "common/format.hpp"
#include "common/text.hpp"
#include "grader/report/words.hpp"

namespace warplab::report {
namespace {

/// Less is within what the estimate can be off by.
constexpr double kLeastCostUs = 0.5;

std::string kernel_cell(const KernelSummary& kernel) { return printable_line(kernel.short_name(120)); }

std::string_view meaning_of(device::Bound bound) {
  using enum device::Bound;
  switch (bound) {
    case dram: return "The card's memory is the limit, so only moving fewer bytes would help.";
    case l2: return "The sectors that pass between L1 and L2 are the limit, used or not.";
    case l1:
      return "L1 serves one line or one wavefront at a time, so only fewer requests, or fewer passes for each, would "
             "help.";
    case atomics: return "Atomics on one address take turns, however many SMs send them.";
    case issue: return "The SMs start instructions as fast as they can, so only running fewer would help.";
    case fp32: return "The units for floats are the limit, so only less arithmetic would help.";
    case fp64: return "The units for doubles are the limit, and a card has fewer of them than for floats.";
    case integer: return "The units for integers are the limit. Indices, divisions and remainders all use them.";
    case special: return "The few units for sines, roots, reciprocals and conversions are the limit.";
    case constant: return "Constant memory serves one address at a time, and is asked for too many.";
    case tensor: return "The tensor cores are the limit, so only fewer products, or a narrower type, would help.";
    case latency: return "No unit is the limit: the warps wait for results, with too little under way at once.";
    case launch: return "Starting the launch and its blocks takes longer than their work.";
  }
  return "";
}

/// Why the bound is not the unit that is nearest to its peak, if it is not.
std::string why_not_the_busiest(const device::Estimate& estimate) {
  using enum device::Bound;
  // Below this, no reader takes a bar for the bound. docs/estimates.md has the same figure.
  constexpr double kBusy = 0.6;
  const auto busiest = static_cast<device::Bound>(std::max_element(estimate.shares.begin(), estimate.shares.end()) -
                                                  estimate.shares.begin());
  const double of_bound = estimate.bound < latency ? estimate.share(estimate.bound) : kBusy;
  if (std::lround(100 * estimate.share(busiest)) <= std::lround(100 * of_bound)) return "";
  if (estimate.bound == fp32 && busiest == issue) return " The bar for instruction issue includes that arithmetic.";
  if (estimate.bound == atomics && busiest == l2) return " The bar for L2 includes those atomics.";
  return warplab::format(
      " The longest bar is for {}, but the bars average over all the SMs and all the time. The bound is what holds up "
      "the work that takes longest.",
      device::name_of(busiest).words);
}

}  // namespace

std::string bound_meaning(const device::Estimate& estimate) {
  return std::string(meaning_of(estimate.bound)) + why_not_the_busiest(estimate);
}

std::string caches_sentence(const device::Estimate& estimate) {
  return warplab::format(
      "Reads {} from L2 and {} from DRAM, and writes {} to L2. Of loads, {} hit in L1, and {} of the rest in L2. "
      "Achieved occupancy is {}.",
      byte_size(estimate.l2_read_sectors * device::kSectorBytes), byte_size(estimate.dram_read_bytes),
      byte_size(estimate.l2_write_sectors * device::kSectorBytes), percent(estimate.l1_hit_rate),
      percent(estimate.l2_hit_rate), percent(estimate.achieved_occupancy));
}

std::string time_sentence(const record::Totals& totals, const cards::Card& card) {
  const device::Estimate estimate = totals.estimate.value_or(device::Estimate{});
  return warplab::format("Estimated on {}: {}{}, bound by {}.", card_of_estimate(card), duration(estimate.time_us),
                         totals.launches > 1 ? warplab::format(" for the {} launches", grouped(totals.launches)) : "",
                         device::name_of(estimate.bound).words);
}

std::string cost_sentence(const diagnosis::Diagnosis& found) {
  const double time_us = found.time_us.value_or(0);
  if (time_us < kLeastCostUs || found.pattern == diagnosis::Pattern::partial_sectors) return "";
  return warplab::format("By estimate, it costs about {}.", duration(time_us));
}

std::vector<UnitShare> unit_shares(const device::Estimate& estimate) {
  using enum device::Bound;
  std::vector<UnitShare> shown;
  for (size_t i = 0; i < device::kUnits; ++i) {
    const auto unit = static_cast<device::Bound>(i);
    const bool always = unit == dram || unit == l2 || unit == l1 || unit == issue || unit == estimate.bound;
    if (always || estimate.share(unit) >= 0.1) {
      shown.push_back({std::string(device::name_of(unit).words), estimate.share(unit), unit == estimate.bound});
    }
  }
  return shown;
}

Table kernel_times_table(const std::vector<KernelSummary>& kernels) {
  Table table{.heads = {"kernel", "bound by", "estimated\ntime", "for each\nlaunch"}, .text_columns = 2};
  bool repeated = false;
  for (const KernelSummary& kernel : kernels) {
    const std::optional<device::Estimate>& estimate = kernel.traffic.estimate;
    if (!estimate) continue;
    repeated = repeated || kernel.traffic.launches > 1;
    table.rows.push_back({{kernel_cell(kernel), std::string(device::name_of(estimate->bound).words),
                           duration(estimate->time_us), duration(estimate->time_us / kernel.traffic.launches)}});
  }
  if (!repeated) table.drop_columns(3, 4);
  return table;
}

Table launch_times_table(const KernelSummary& kernel, size_t most_rows) {
  Table table{.heads = {"launch", "bound by", "estimated\ntime"}, .text_columns = 2};
  for (size_t i = 0; kernel.launches.size() > 1 && i < std::min(kernel.launches.size(), most_rows); ++i) {
    if (const std::optional<device::Estimate>& estimate = kernel.launches[i].record->report.estimate) {
      table.rows.push_back(
          {{kernel.labels[i], std::string(device::name_of(estimate->bound).words), duration(estimate->time_us)}});
    }
  }
  return table;
}

Table line_times_table(const diagnosis::Traffic& traffic, const Sources& sources, size_t most_rows) {
  std::vector<const diagnosis::LineTotal*> lines;
  double all = 0;
  for (const diagnosis::LineTotal& line : traffic.lines) {
    all += line.time_us;
    lines.push_back(&line);
  }
  std::stable_sort(lines.begin(), lines.end(), [](auto* a, auto* b) { return a->time_us > b->time_us; });
  Table table{.heads = {"line", "estimated share\nof the time"}};
  for (const diagnosis::LineTotal* line : lines) {
    if (table.rows.size() == most_rows || line->time_us <= 0.05 * all) break;
    table.rows.push_back({{line_cell(line->where, sources), percent(line->time_us / all)}});
  }
  return table;
}

Table findings_table(const std::vector<KernelSummary>& kernels, const Sources& sources, size_t most_rows) {
  std::vector<std::pair<const KernelSummary*, const diagnosis::Diagnosis*>> all;
  for (const KernelSummary& kernel : kernels) {
    for (const diagnosis::Diagnosis& found : kernel.diagnoses) {
      if (!cost_sentence(found).empty()) all.emplace_back(&kernel, &found);
    }
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const auto& a, const auto& b) { return a.second->time_us > b.second->time_us; });
  all.resize(std::min(all.size(), most_rows));
  Table table{.heads = {"finding", "kernel", "line", "estimated\ncost"}, .text_columns = 3};
  for (const auto& [kernel, found] : all) {
    const std::string line =
        sources.in_main_file(found->where) ? std::to_string(found->where.line) : sources.place(found->where);
    table.rows.push_back({{std::string(diagnosis::title(found->pattern)), kernel_cell(*kernel), line,
                           duration(found->time_us.value_or(0))}});
  }
  return table;
}

}  // namespace warplab::report
