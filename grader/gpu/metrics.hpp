#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "grader/device/launch_report.hpp"

/// Which hardware metrics stand behind our counters.
namespace warplab::gpu {

struct CountedMetric {
  device::Counter counter;  ///< The sum of the metrics that name it.
  const char* metric;
};

inline constexpr std::array<CountedMetric, 13> kCountedMetrics = {{
    {device::Counter::global_load_requests, "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
    {device::Counter::global_load_sectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
    {device::Counter::global_load_bytes, "smsp__sass_data_bytes_mem_global_op_ld.sum"},
    {device::Counter::global_store_requests, "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
    {device::Counter::global_store_sectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
    {device::Counter::global_store_bytes, "smsp__sass_data_bytes_mem_global_op_st.sum"},
    {device::Counter::global_atomic_requests, "l1tex__t_requests_pipe_lsu_mem_global_op_atom.sum"},
    {device::Counter::global_atomic_requests, "l1tex__t_requests_pipe_lsu_mem_global_op_red.sum"},
    {device::Counter::global_atomic_sectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_atom.sum"},
    {device::Counter::global_atomic_sectors, "l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum"},
    {device::Counter::global_lines, "smsp__sass_l1tex_tags_mem_global.sum"},
    // Not the l1tex bank-conflict counter: on a busy GPU it varies from run to run, even with no conflicts.
    {device::Counter::shared_load_wavefronts, "smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_ld.sum"},
    {device::Counter::shared_store_wavefronts, "smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_st.sum"},
}};

struct ReadingMetric {
  const char* reading;
  const char* metric;
  double scale;
};

inline constexpr std::array<ReadingMetric, 3> kReadingMetrics = {{
    {"l2_read_sectors", "l1tex__m_xbar2l1tex_read_sectors.sum", 1},
    {"l2_write_sectors", "l1tex__m_l1tex2xbar_write_sectors.sum", 1},
    {"achieved_occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active", 0.01},  // From 0 to 1.
}};

/// The counted metrics, then the readings'.
std::vector<const char*> metric_names();

// Both take a value for each of metric_names().
/// Empty unless every count is a whole number: a NaN is "not measured", never 0.
std::optional<device::Counters> counters_from(std::span<const double> values);
std::vector<device::Reading> readings_from(std::span<const double> values);

}  // namespace warplab::gpu
