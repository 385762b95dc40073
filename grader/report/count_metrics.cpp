#include "grader/report/metric_definitions.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/diagnosis/waves.hpp"

namespace warplab::report {
namespace {

using cards::Card;
using device::AccessKind;
using device::Counter;
using record::LaunchRecord;
using Figure = std::optional<double>;
using Definition = MetricDefinition;

Formula count(Counter counter) {
  return [counter](const LaunchRecord& launch, const Card&) -> Figure {
    const std::optional<device::Counters> counters =
        device::gpu_measures(counter) ? launch.counters() : launch.report.counters;
    return counters ? Figure((*counters)[counter]) : std::nullopt;
  };
}

Formula quotient(const Formula& amount, const Formula& per, double scale = 1) {
  return [=](const LaunchRecord& launch, const Card& card) -> Figure {
    const Figure a = amount(launch, card), b = per(launch, card);
    return a && b && *b > 0 ? Figure(scale * *a / *b) : std::nullopt;
  };
}

Formula scaled(const Formula& amount, double scale) {
  return [=](const LaunchRecord& launch, const Card& card) -> Figure {
    const Figure value = amount(launch, card);
    return value ? Figure(*value * scale) : std::nullopt;
  };
}

Formula sum(const Formula& first, const Formula& second) {
  return [=](const LaunchRecord& launch, const Card& card) -> Figure {
    const Figure a = first(launch, card), b = second(launch, card);
    return a && b ? Figure(*a + *b) : std::nullopt;
  };
}

/// Adds up something of the emulator's sites of one kind.
Formula over_sites(device::Space space, AccessKind kind, uint64_t (*part)(const device::Site&)) {
  return [=](const LaunchRecord& launch, const Card&) -> Figure {
    if (!launch.report.counters) return std::nullopt;
    double total = 0;
    for (const device::Site& site : launch.report.sites)
      total += site.space == space && site.kind == kind ? part(site) : 0;
    return total;
  };
}

Definition of_counter(std::string_view name) {
  const device::CounterInfo& row = *device::find_counter(name);
  Definition definition{row.name,  std::string(device::name_of(row.unit)), true, count(row.parts.front()), row.nsight,
                        row.nvprof};
  if (row.hardware.size() == 1) definition.nsight.insert(definition.nsight.begin(), row.hardware.front().name);
  return definition;
}

/// The metrics that loads and stores both have, with "ld" or "st" in the other tools' names.
void add_direction(std::vector<Definition>& all, AccessKind kind) {
  const bool load = kind == AccessKind::load;
  const auto named = [load](std::string_view pattern) {
    return replace_all(replace_all(pattern, "$", load ? "load" : "store"), "@", load ? "ld" : "st");
  };
  const auto add = [&](const char* name, const char* unit, bool whole, Formula value, std::vector<std::string> nsight,
                       std::vector<std::string> nvprof) {
    for (std::string& alias : nsight) alias = named(alias);
    for (std::string& alias : nvprof) alias = named(alias);
    all.push_back({named(name), unit, whole, std::move(value), std::move(nsight), std::move(nvprof)});
  };
  const Formula requests = count(load ? Counter::global_load_requests : Counter::global_store_requests);
  const Formula sectors = count(load ? Counter::global_load_sectors : Counter::global_store_sectors);
  const Formula bytes = count(load ? Counter::global_load_bytes : Counter::global_store_bytes);
  const Formula lines = count(load ? Counter::global_load_lines : Counter::global_store_lines);
  const Formula shared = count(load ? Counter::shared_load_requests : Counter::shared_store_requests);
  const Formula wavefronts = count(load ? Counter::shared_load_wavefronts : Counter::shared_store_wavefronts);
  const auto conflicts = [](const device::Site& site) {
    return site.wavefronts - std::min(site.wavefronts, site.ideal);
  };

  all.push_back(of_counter(named("global_$_requests")));
  all.push_back(of_counter(named("global_$_sectors")));
  all.push_back(of_counter(named("global_$_bytes")));
  add("global_$_sector_bytes", "byte", true, scaled(sectors, device::kSectorBytes),
      {"l1tex__t_bytes_pipe_lsu_mem_global_op_@.sum"}, {});
  all.push_back(of_counter(named("global_$_lines")));
  add("global_$_sectors_per_request", "sector", false, quotient(sectors, requests),
      {"l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_@.ratio"}, {"g@_transactions_per_request"});
  add("global_$_lines_per_request", "line", false, quotient(lines, requests), {}, {});
  add("global_$_bytes_per_sector", "byte", false, quotient(bytes, sectors),
      {"smsp__sass_average_data_bytes_per_sector_mem_global_op_@.ratio"}, {});
  add("global_$_efficiency", "%", false, quotient(bytes, sectors, 100.0 / device::kSectorBytes),
      {"smsp__sass_average_data_bytes_per_sector_mem_global_op_@.pct"}, {"g@_efficiency"});
  all.push_back(of_counter(named("shared_$_requests")));
  all.push_back(of_counter(named("shared_$_wavefronts")));
  add("shared_$_wavefronts_per_request", "wavefront", false, quotient(wavefronts, shared), {},
      {"shared_$_transactions_per_request"});
  add("shared_$_conflicts", "wavefront", true, over_sites(device::Space::shared, kind, conflicts),
      {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_@.sum"}, {"shared_@_bank_conflict"});
}

}  // namespace

std::vector<Definition> count_metrics() {
  std::vector<Definition> all;
  add_direction(all, AccessKind::load);
  add_direction(all, AccessKind::store);
  const auto bytes = [](const device::Site& site) { return site.bytes; };
  const auto shared = [&](AccessKind kind) { return over_sites(device::Space::shared, kind, bytes); };
  const Formula shared_bytes =
      sum(sum(shared(AccessKind::load), shared(AccessKind::store)), shared(AccessKind::atomic));
  const Formula wavefronts = sum(sum(count(Counter::shared_load_wavefronts), count(Counter::shared_store_wavefronts)),
                                 count(Counter::shared_atomic_wavefronts));
  const Formula atomics = count(Counter::global_atomic_requests),
                atomic_sectors = count(Counter::global_atomic_sectors);
  const auto add = [&all](Definition definition) { all.push_back(std::move(definition)); };
  for (const char* name : {"global_atomic_requests", "global_atomic_sectors"}) add(of_counter(name));
  add({"global_atomic_sectors_per_request",
       "sector",
       false,
       quotient(atomic_sectors, atomics),
       {},
       {"atomic_transactions_per_request"}});
  for (const char* name : {"global_lines", "shared_atomic_requests", "shared_atomic_wavefronts"}) add(of_counter(name));
  add({"shared_efficiency",
       "%",
       false,
       quotient(shared_bytes, wavefronts, 100.0 / device::kLineBytes),
       {"smsp__sass_average_data_bytes_per_wavefront_mem_shared.pct"},
       {"shared_efficiency"}});
  add({"grid_size",
       "block",
       true,
       [](const LaunchRecord& l, const Card&) { return static_cast<double>(l.grid.volume()); },
       {"launch__grid_size"}});
  add({"block_size",
       "thread",
       true,
       [](const LaunchRecord& l, const Card&) { return static_cast<double>(l.block.volume()); },
       {"launch__block_size"}});
  add({"registers",
       "register",
       true,
       [](const LaunchRecord& l, const Card&) { return l.kernel.resources.registers; },
       {"launch__registers_per_thread"}});
  add({"static_shared_bytes",
       "byte",
       true,
       [](const LaunchRecord& l, const Card&) { return l.kernel.resources.static_shared_bytes; },
       {"launch__shared_mem_per_block_static"}});
  add({"dynamic_shared_bytes",
       "byte",
       true,
       [](const LaunchRecord& l, const Card&) { return l.dynamic_shared_bytes; },
       {"launch__shared_mem_per_block_dynamic"}});
  add({"theoretical_occupancy",
       "%",
       false,
       [](const LaunchRecord& l, const Card&) { return 100 * l.occupancy.fraction; },
       {"sm__maximum_warps_per_active_cycle_pct"}});
  add({"fill", "ratio", false, diagnosis::fill_of});
  for (Definition& reading : reading_metrics()) add(std::move(reading));
  for (const Counter counter : device::kCounters) {
    const std::string& name = device::info(counter).name;
    if (std::none_of(all.begin(), all.end(), [&](const Definition& old) { return old.name == name; }))
      add(of_counter(name));
  }
  add({"warp_execution_efficiency",
       "%",
       false,
       quotient(count(Counter::lane_instructions), count(Counter::warp_instructions), 100.0 / device::kWarpSize),
       {"smsp__thread_inst_executed_per_inst_executed.pct"},
       {"warp_execution_efficiency"}});
  add({"local_bytes", "byte", true, [](const LaunchRecord& l, const Card&) { return l.kernel.resources.local_bytes; }});
  add({"spill_bytes", "byte", true, [](const LaunchRecord& l, const Card&) { return l.kernel.resources.spill_bytes; }});
  return all;
}

}  // namespace warplab::report
