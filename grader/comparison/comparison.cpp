#include "grader/comparison/comparison.hpp"

#include <algorithm>
#include <functional>

#include "common/decimal.hpp"
#include "common/format.hpp"
#include "grader/cards/label.hpp"
#include "grader/cards/speeds.hpp"
#include "grader/device/counter_table.hpp"

namespace warplab::comparison {
namespace {

using device::Bound;
using Amount = std::optional<double>;

/// Something to compare, with the bounds that it can explain.
struct Yardstick {
  std::string name;
  bool estimate = false;
  std::vector<Bound> explains;
  std::function<Amount(const Version&)> of;
  bool more_is_faster = false;
};

Yardstick by_count(std::string name, const std::vector<const char*>& counters, std::vector<Bound> explains) {
  return {std::move(name), false, std::move(explains), [counters](const Version& version) -> Amount {
            double sum = 0;
            for (const char* counter : counters) {
              for (const device::Counter part : device::find_counter(counter)->parts) {
                if (version.uncounted.contains(part)) return std::nullopt;
                sum += static_cast<double>(version.totals.scaled[part]);
              }
            }
            return sum;
          }};
}

Yardstick by_estimate(std::string name, double (*figure)(const device::Estimate&), std::vector<Bound> explains) {
  return {std::move(name), true, std::move(explains), [figure](const Version& version) {
            return version.totals.estimate ? Amount(figure(*version.totals.estimate)) : std::nullopt;
          }};
}

std::vector<Yardstick> yardsticks() {
  using enum Bound;
  using device::Estimate;
  return {
      {"launches", false, {launch, latency}, [](const Version& v) { return static_cast<double>(v.totals.launches); }},
      {"blocks", false, {launch}, [](const Version& v) { return static_cast<double>(v.blocks); }},
      by_count("load requests", {"global_load_requests"}, {l1, latency}),
      by_count("load sectors", {"global_load_sectors"}, {l1, l2}),
      by_count("write requests", {"global_write_requests"}, {l1}),
      by_count("write sectors", {"global_write_sectors"}, {l1, l2, dram}),
      by_count("atomic sectors", {"global_atomic_sectors"}, {atomics}),
      by_count("lines of L1", {"global_lines"}, {l1}),
      by_count("shared wavefronts", {"shared_wavefronts"}, {l1, latency}),
      by_count("local sectors", {"local_load_sectors", "local_store_sectors"}, {l1, l2, latency}),
      by_count("warp instructions", {"warp_instructions"}, {issue, integer, special, constant, latency}),
      by_count("divergent branches", {"divergent_branches"}, {}),
      by_count("float flops", {"fp32_flops"}, {fp32}),
      by_count("double flops", {"fp64_flops"}, {fp64}),
      by_count("tensor instructions", {"tensor_instructions"}, {tensor}),
      {"registers a thread", false, {}, [](const Version& v) { return v.registers; }},
      {"theoretical occupancy (%)", false, {}, [](const Version& v) { return 100 * v.occupancy; }},
      by_estimate("sectors read from L2", [](const Estimate& e) -> double { return e.l2_read_sectors; }, {l2}),
      by_estimate("bytes read from DRAM", [](const Estimate& e) -> double { return e.dram_read_bytes; }, {dram}),
      by_estimate("bytes written to DRAM", [](const Estimate& e) -> double { return e.dram_write_bytes; }, {dram}),
      {"threads in its largest grid",
       false,
       {latency},
       [](const Version& v) { return static_cast<double>(v.threads); },
       true},
      by_estimate("achieved occupancy (%)", [](const Estimate& e) { return 100 * e.achieved_occupancy; }, {}),
  };
}

Amount amount_of(const Yardstick& yardstick, const Version& version) {
  return version.failure.empty() && !version.extrapolated ? yardstick.of(version) : std::nullopt;
}

std::string times(double factor) { return decimal(factor, factor < 2 ? 2 : factor < 100 ? 1 : 0) + " times"; }

/// Of the figures behind the slower version's bound, the one on which it is furthest behind.
std::string reason(const Version& slower, const Version& fastest, Bound bound) {
  std::string said;
  double most = 1.1;
  for (const Yardstick& yardstick : yardsticks()) {
    const Amount mine = amount_of(yardstick, slower), theirs = amount_of(yardstick, fastest);
    if (!mine || !theirs || std::count(yardstick.explains.begin(), yardstick.explains.end(), bound) == 0) continue;
    const double factor = yardstick.more_is_faster ? *theirs / std::max(*mine, 1.0) : *mine / std::max(*theirs, 1.0);
    if (factor <= most) continue;
    most = factor;
    if (yardstick.more_is_faster || *theirs == 0) {
      said = warplab::format(", with {} {} against {}", decimal(*mine, 0), yardstick.name, decimal(*theirs, 0));
    } else {
      said = warplab::format(", with {} the {}", times(factor), yardstick.name);
    }
  }
  return said;
}

std::string explanation_of(const Version& version, const Version& fastest) {
  if (!version.time_us || !fastest.time_us) return version.failure;
  if (&version == &fastest) return "The fastest.";
  const double factor = *version.time_us / *fastest.time_us;
  if (factor < 1.1)
    return version.estimated ? "Within a tenth of the fastest, which is too close for an estimate to call."
                             : "Within a tenth of the fastest.";
  std::string lead = warplab::format("Takes {} as long as the fastest.", times(factor));
  if (!version.totals.estimate) return lead;
  const Bound bound = version.totals.estimate->bound;
  return warplab::format("{} It is bound by {}{}.", lead, device::name_of(bound).words,
                         reason(version, fastest, bound));
}

}  // namespace

void Version::add_launches(const record::Launches& launches) {
  totals = record::totals_of(record::fold(launches));
  for (const auto& launch : launches) {
    registers = std::max(registers, launch->kernel.resources.registers);
    occupancy = std::min(occupancy, launch->occupancy.fraction);
    blocks += launch->grid.volume();
    threads = std::max(threads, launch->grid.volume() * launch->block.volume());
  }
}

Version version_of(const grading::BenchResult& estimated) {
  const grading::BenchCase& call = estimated.call;
  Version version{.file = estimated.file,
                  .device = call.card.id,
                  .card = cards::label_with_file(call.card),
                  .unchecked = !cards::is_calibrated(call.card),
                  .failure = call.failure,
                  .extrapolated = call.extrapolated};
  if (!call.failure.empty()) return version;
  version.time_us = call.time_us;
  version.share_of_copy = call.share_of_copy;
  version.add_launches(call.launches);
  for (const diagnosis::Diagnosis& found : call.diagnoses) {
    version.findings.push_back({std::string(diagnosis::title(found.pattern)), found.message, found.where.line});
  }
  return version;
}

Comparison compare(std::vector<Version> versions) {
  Comparison compared{.versions = std::move(versions)};
  const auto sooner = [](const Version& a, const Version& b) {
    return a.time_us && (!b.time_us || *a.time_us < *b.time_us);
  };
  const auto fastest = std::min_element(compared.versions.begin(), compared.versions.end(), sooner);
  for (Version& version : compared.versions) version.explanation = explanation_of(version, *fastest);

  for (const Yardstick& yardstick : yardsticks()) {
    Contrast contrast{yardstick.name, yardstick.estimate};
    std::set<double> known;
    for (const Version& version : compared.versions) {
      if (const Amount amount = contrast.values.emplace_back(amount_of(yardstick, version))) known.insert(*amount);
    }
    if (known.size() > 1 && *known.rbegin() >= 1.1 * *known.begin()) compared.contrasts.push_back(std::move(contrast));
  }
  return compared;
}

}  // namespace warplab::comparison
