#include <algorithm>

#include "grader/diagnosis/traffic.hpp"
#include "grader/report/metric_definitions.hpp"

namespace warplab::report {
namespace {

using device::Bound;
using device::Estimate;
using diagnosis::ratio;

/// All that an estimated figure can be made of.
struct Model {
  const Estimate& estimate;
  const record::LaunchRecord& launch;
  const cards::Card& card;

  double a_second(double amount) const { return ratio(1e6 * amount, estimate.time_us); }
  double cycles() const { return estimate.time_us * card.clock_khz / 1e3; }
  /// For the whole grid, as the estimate is.
  double count(device::Counter counter) const {
    return launch.scale() * launch.counters().value_or(device::Counters{})[counter];
  }
  double percent_of_busiest(std::initializer_list<Bound> units) const {
    double most = 0;
    for (const Bound unit : units) most = std::max(most, estimate.share(unit));
    return 100 * most;
  }
};

Formula modelled(const std::function<double(const Model&)>& figure) {
  return [figure](const record::LaunchRecord& launch, const cards::Card& card) {
    return launch.report.estimate ? std::optional(figure({*launch.report.estimate, launch, card})) : std::nullopt;
  };
}

Formula read_by_gpu(const char* name, double scale = 1) {
  return [=](const record::LaunchRecord& launch, const cards::Card&) {
    const std::optional<double> value = diagnosis::reading(launch, name);
    return value ? std::optional(*value * scale) : std::nullopt;
  };
}

}  // namespace

std::vector<MetricDefinition> reading_metrics() {
  return {
      {"achieved_occupancy",
       "ratio",
       false,
       read_by_gpu("achieved_occupancy"),
       {},
       {"achieved_occupancy"},
       modelled([](const Model& m) { return m.estimate.achieved_occupancy; })},
      {"achieved_occupancy_percent",
       "%",
       false,
       read_by_gpu("achieved_occupancy", 100),
       {"sm__warps_active.avg.pct_of_peak_sustained_active"},
       {},
       modelled([](const Model& m) { return 100 * m.estimate.achieved_occupancy; })},
      {"l2_read_sectors",
       "sector",
       true,
       read_by_gpu("l2_read_sectors"),
       {"l1tex__m_xbar2l1tex_read_sectors.sum"},
       {"l2_tex_read_transactions"},
       modelled([](const Model& m) { return m.estimate.l2_read_sectors; })},
      {"l2_write_sectors",
       "sector",
       true,
       read_by_gpu("l2_write_sectors"),
       {"l1tex__m_l1tex2xbar_write_sectors.sum"},
       {"l2_tex_write_transactions"},
       modelled([](const Model& m) { return m.estimate.l2_write_sectors; })},
  };
}

std::vector<MetricDefinition> estimate_metrics() {
  using enum device::Counter;
  using Names = std::vector<std::string>;
  constexpr double kSector = device::kSectorBytes;
  std::vector<MetricDefinition> all;
  const auto add = [&all](const char* name, std::string_view unit, Names nsight, Names nvprof,
                          const std::function<double(const Model&)>& figure) {
    const bool whole = unit != "us" && unit != "%" && unit != "ratio";
    all.push_back({name, std::string(unit), whole, {}, std::move(nsight), std::move(nvprof), modelled(figure)});
  };
  const auto add_share = [&add](const char* name, Names nsight, Names nvprof, Bound unit) {
    for (std::string& counter : nsight) counter += ".avg.pct_of_peak_sustained_elapsed";
    add(name, "%", std::move(nsight), std::move(nvprof),
        [unit](const Model& m) { return 100 * m.estimate.share(unit); });
  };

  add("time_us", "us", {}, {}, [](const Model& m) { return m.estimate.time_us; });
  add("time_ns", "ns", {"gpu__time_duration.sum"}, {}, [](const Model& m) { return 1e3 * m.estimate.time_us; });
  add("cycles", "cycle", {"sm__cycles_elapsed.max", "gpc__cycles_elapsed.max"}, {},
      [](const Model& m) { return m.cycles(); });
  add("ipc", "ratio", {"sm__inst_executed.avg.per_cycle_elapsed"}, {"ipc"},
      [](const Model& m) { return ratio(m.count(warp_instructions), m.cycles() * m.card.multiprocessors); });

  add("l1_hit_rate", "%", {"l1tex__t_sector_hit_rate.pct", "l1tex__t_sector_pipe_lsu_mem_global_op_ld_hit_rate.pct"},
      {"global_hit_rate", "tex_cache_hit_rate"}, [](const Model& m) { return 100 * m.estimate.l1_hit_rate; });
  add("l2_hit_rate", "%", {"lts__t_sector_hit_rate.pct", "lts__t_sector_op_read_hit_rate.pct"},
      {"l2_tex_hit_rate", "l2_tex_read_hit_rate"}, [](const Model& m) { return 100 * m.estimate.l2_hit_rate; });
  add("dram_read_bytes", "byte", {"dram__bytes_read.sum"}, {"dram_read_bytes"},
      [](const Model& m) { return m.estimate.dram_read_bytes; });
  add("dram_write_bytes", "byte", {"dram__bytes_write.sum"}, {"dram_write_bytes"},
      [](const Model& m) { return m.estimate.dram_write_bytes; });
  add("dram_bytes", "byte", {"dram__bytes.sum"}, {},
      [](const Model& m) { return m.estimate.dram_read_bytes + m.estimate.dram_write_bytes; });
  add("dram_read_sectors", "sector", {"dram__sectors_read.sum"}, {"dram_read_transactions"},
      [](const Model& m) { return m.estimate.dram_read_bytes / kSector; });
  add("dram_write_sectors", "sector", {"dram__sectors_write.sum"}, {"dram_write_transactions"},
      [](const Model& m) { return m.estimate.dram_write_bytes / kSector; });

  add("dram_throughput", "byte/s", {"dram__bytes.sum.per_second"}, {},
      [](const Model& m) { return m.a_second(m.estimate.dram_read_bytes + m.estimate.dram_write_bytes); });
  add("dram_read_throughput", "byte/s", {"dram__bytes_read.sum.per_second"}, {"dram_read_throughput"},
      [](const Model& m) { return m.a_second(m.estimate.dram_read_bytes); });
  add("dram_write_throughput", "byte/s", {"dram__bytes_write.sum.per_second"}, {"dram_write_throughput"},
      [](const Model& m) { return m.a_second(m.estimate.dram_write_bytes); });
  add("l2_read_throughput", "byte/s", {"l1tex__m_xbar2l1tex_read_bytes.sum.per_second"}, {"l2_tex_read_throughput"},
      [](const Model& m) { return m.a_second(kSector * m.estimate.l2_read_sectors); });
  add("l2_write_throughput", "byte/s", {"l1tex__m_l1tex2xbar_write_bytes.sum.per_second"}, {"l2_tex_write_throughput"},
      [](const Model& m) { return m.a_second(kSector * m.estimate.l2_write_sectors); });
  add("global_load_throughput", "byte/s", {"l1tex__t_bytes_pipe_lsu_mem_global_op_ld.sum.per_second"},
      {"gld_throughput"}, [](const Model& m) { return m.a_second(kSector * m.count(global_load_sectors)); });
  add("global_store_throughput", "byte/s", {"l1tex__t_bytes_pipe_lsu_mem_global_op_st.sum.per_second"},
      {"gst_throughput"}, [](const Model& m) { return m.a_second(kSector * m.count(global_store_sectors)); });

  add_share("dram_percent", {"dram__throughput", "gpu__dram_throughput"}, {"dram_utilization"}, Bound::dram);
  add_share("l2_percent", {"lts__throughput"}, {"l2_utilization"}, Bound::l2);
  add_share("l1_percent", {"l1tex__throughput"}, {"tex_utilization"}, Bound::l1);
  add_share("issue_percent", {"smsp__issue_active"}, {"issue_slot_utilization"}, Bound::issue);
  add_share("fp32_percent", {"sm__pipe_fma_cycles_active"}, {"single_precision_fu_utilization"}, Bound::fp32);
  add_share("fp64_percent", {"sm__pipe_fp64_cycles_active"}, {"double_precision_fu_utilization"}, Bound::fp64);
  add_share("integer_percent", {"sm__pipe_alu_cycles_active"}, {}, Bound::integer);
  add_share("special_percent", {"sm__inst_executed_pipe_xu"}, {"special_fu_utilization"}, Bound::special);
  add("sm_percent", "%", {"sm__throughput.avg.pct_of_peak_sustained_elapsed"}, {}, [](const Model& m) {
    return m.percent_of_busiest(
        {Bound::issue, Bound::fp32, Bound::fp64, Bound::integer, Bound::special, Bound::constant, Bound::tensor});
  });
  add("memory_percent", "%", {"gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"}, {},
      [](const Model& m) {
        return m.percent_of_busiest({Bound::dram, Bound::l2, Bound::l1, Bound::atomics});
      });
  add("fp32_efficiency", "%", {}, {"flop_sp_efficiency"},
      [](const Model& m) { return 100 * ratio(m.a_second(m.count(fp32_flops)), m.estimate.peak_fp32_flops); });
  add("fp64_efficiency", "%", {}, {"flop_dp_efficiency"},
      [](const Model& m) { return 100 * ratio(m.a_second(m.count(fp64_flops)), m.estimate.peak_fp64_flops); });
  add_share("tensor_percent", {"sm__pipe_tensor_cycles_active"}, {"tensor_precision_fu_utilization"}, Bound::tensor);
  return all;
}

}  // namespace warplab::report
