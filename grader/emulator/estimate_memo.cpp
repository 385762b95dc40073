#include "grader/emulator/estimate_memo.hpp"

#include <algorithm>
#include <tuple>

namespace warplab::emulator {
namespace {

constexpr uint32_t kAlikeBeforeReuse = 16;

}  // namespace

bool EstimateMemo::same_shape(const device::Launch& launch) const {
  const auto shape = [](const device::Launch& of) {
    return std::tie(of.grid, of.block, of.dynamic_shared_bytes, of.multiprocessors, of.sampled_blocks, of.speeds);
  };
  return shape(launch) == shape(launch_);
}

bool EstimateMemo::covers(const device::Launch& launch) const {
  return alike_ >= kAlikeBeforeReuse && same_shape(launch);
}

void EstimateMemo::learn(const device::Launch& launch, const device::LaunchReport& report) {
  if (!report.estimate) return;
  alike_ = same_shape(launch) && report.counters == report_.counters ? alike_ + 1 : 1;
  launch_ = launch;
  report_ = {.counters = report.counters, .work = report.work, .lines = report.lines, .estimate = report.estimate};
}

void EstimateMemo::fill_in(device::LaunchReport& report) {
  device::Estimate& estimate = report.estimate.emplace(report_.estimate.value_or(device::Estimate{}));
  for (device::LineCost& line : report.lines) {
    const auto same = [&](const device::LineCost& known) { return known.where == line.where; };
    const auto known = std::find_if(report_.lines.begin(), report_.lines.end(), same);
    if (known != report_.lines.end()) line.time_share = known->time_share;
  }
  if (report.counters == report_.counters) return;
  alike_ = 0;
  const double times = static_cast<double>(report.work) / static_cast<double>(std::max<uint64_t>(report_.work, 1));
  estimate.time_us = estimate.launch_us + (estimate.time_us - estimate.launch_us) * times;
  for (uint64_t* traffic :
       {&estimate.l2_read_sectors, &estimate.l2_write_sectors, &estimate.dram_read_bytes, &estimate.dram_write_bytes}) {
    *traffic = static_cast<uint64_t>(static_cast<double>(*traffic) * times);
  }
}

}  // namespace warplab::emulator
