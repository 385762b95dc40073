#include "grader/emulator/sampling.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "grader/analysis/observers.hpp"
#include "grader/emulator/runner.hpp"
#include "grader/emulator/snapshot.hpp"

namespace warplab::emulator {
namespace {

constexpr uint64_t kPilotBlocks = 16, kPilotStep = 7;
constexpr double kFewestBlocks = 16;
/// Twice the standard error of a random sample is kept to this share of a count. Ours is spread evenly, and does
/// better.
constexpr double kTolerance = 0.02;
/// The pilot is likely to miss the few blocks along an edge, so as many as this are run if they come cheap.
constexpr double kAmpleBlocks = 2048;
// In the units of Launch::work_limit.
constexpr double kCheapWork = 100e6, kCheapWorkOfRepeat = 2e6, kMostWork = 1e9;
constexpr uint64_t kMostWorkOfPilot = 200'000'000;

}  // namespace

Sampler::Pilot Sampler::fly(const Job& job, analysis::Observers& observers) {
  std::array<double, device::kCounters.size()> sums{}, squares{};
  uint64_t flown = 0, work = 0;
  const Snapshot snapshot(job.all_that_can_change());
  for (; flown < job.blocks && work < kMostWorkOfPilot; ++flown) {
    // Out of order, so that a pilot that is cut short has still seen all parts of the grid.
    const uint64_t turn = flown * kPilotStep % job.blocks;
    Runner runner(job, observers);
    runner.run(turn, turn + 1);
    work += runner.work();
    device::LaunchReport report;
    observers.tell([&](auto& observer) { observer.report(report); });
    for (size_t i = 0; i < sums.size(); ++i) {
      const auto count = static_cast<double>(report.counters.value_or(device::Counters{})[device::kCounters[i]]);
      sums[i] += count;
      squares[i] += count * count;
    }
  }
  snapshot.restore();

  const auto blocks = static_cast<double>(flown);
  Pilot pilot{job.launch.grid, job.launch.block, std::max(1.0, static_cast<double>(work) / blocks)};
  for (size_t i = 0; i < sums.size(); ++i) {
    const double relative_variance = sums[i] > 0 ? blocks * squares[i] / (sums[i] * sums[i]) - 1 : 0;
    pilot.needed = std::max(pilot.needed, relative_variance * std::pow(2 / kTolerance, 2));
  }
  return pilot;
}

uint64_t Sampler::blocks_to_run(const device::Launch& launch, const std::function<Job(const device::Launch&)>& job_for,
                                analysis::Observers& observers) {
  const auto all = static_cast<double>(launch.grid.volume());
  if (all <= 2 * kFewestBlocks || launch.cooperative) return 0;
  const bool repeats = last_ && last_->grid == launch.grid && last_->block == launch.block;
  if (!repeats) {
    device::Launch trial = launch;
    trial.sampled_blocks = kPilotBlocks;
    trial.work_limit = std::min(launch.work_limit, kMostWorkOfPilot);
    trial.find_races = false;
    trial.speeds.reset();
    last_ = fly(job_for(trial), observers);
  }
  const Pilot pilot = last_.value_or(Pilot{});
  const double cheap = std::min(kAmpleBlocks, (repeats ? kCheapWorkOfRepeat : kCheapWork) / pilot.work);
  const double blocks = std::max({kFewestBlocks, cheap, std::min(pilot.needed, kMostWork / pilot.work)});
  // Exact counts are worth twice the wait.
  return 2 * blocks >= all ? 0 : static_cast<uint64_t>(blocks);
}

void scale_up(device::LaunchReport& report, uint64_t blocks_in_grid) {
  const double times = static_cast<double>(blocks_in_grid) / static_cast<double>(report.blocks_run);
  const auto scale = [=](uint64_t& count) { count = std::llround(static_cast<double>(count) * times); };
  const auto scale_all = [&](device::Counters& counters) {
    for (const device::Counter counter : device::kCounters) scale(counters[counter]);
  };
  if (report.counters) scale_all(*report.counters);
  scale_all(report.bulk_copies);
  scale(report.thread_instructions);
  for (device::LineCost& line : report.lines) scale_all(line.counters);
  for (device::Site& site : report.sites) {
    for (const auto count : device::Site::kCounts) scale(site.*count);
  }
  report.scaled = true;
}

}  // namespace warplab::emulator
