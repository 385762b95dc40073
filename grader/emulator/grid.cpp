#include "grader/emulator/grid.hpp"

#include <algorithm>
#include <atomic>
#include <memory>

#include "grader/emulator/in_parallel.hpp"
#include "grader/emulator/runner.hpp"
#include "grader/emulator/snapshot.hpp"

namespace warplab::emulator {
namespace {

using Runners = std::vector<std::unique_ptr<Runner>>;

// In the units of Launch::work_limit.
constexpr uint64_t kLeastWorkToShare = 2'000'000;
constexpr uint64_t kWorkOfChunk = 500'000;
constexpr uint64_t kBytesCopiedPerWork = 16;
// Observers may keep a few bytes for each block that runs out of turn, and memory must not grow with the grid.
constexpr uint64_t kMostBlocksToShare = uint64_t{1} << 22;

/// Whether the runners did just what one would have done.
bool independent(const Runner& first, const Runners& others) {
  const auto disturbs = [](const Runner& a, const Runner& b) {
    return &a != &b && a.observers.wrote_what_was_touched_by(b.observers);
  };
  uint64_t work = first.work();
  for (const auto& runner : others) {
    work += runner->work();
    if (runner->stopped() || !runner->findings.empty() || work >= first.job().launch.work_limit) return false;
    if (disturbs(first, *runner) || disturbs(*runner, first)) return false;
    for (const auto& other : others) {
      if (disturbs(*runner, *other)) return false;
    }
  }
  return true;
}

/// Tries the blocks after the first on several cores. If they turn out to touch each other's bytes, or anything is
/// found, memory is put back and no runners are returned: the first then does it all, in order.
Runners try_in_parallel(const Runner& first, std::vector<analysis::Observers>& observers) {
  const Job& job = first.job();
  if (observers.size() < 3 || job.blocks < 3 || job.blocks > kMostBlocksToShare || !first.findings.empty()) return {};
  const std::vector<const analysis::Buffer*> writable = job.writable_buffers();
  const uint64_t bytes = Snapshot::size_of(writable);
  if (first.work() * job.blocks < std::max(kLeastWorkToShare, bytes / kBytesCopiedPerWork)) return {};

  const size_t count = std::min<uint64_t>(observers.size() - 1, job.blocks - 1);
  const Snapshot snapshot(writable, count);
  Runners runners(count);
  const uint64_t chunk = std::max<uint64_t>({1, kWorkOfChunk / first.work(), job.blocks / count / 64});
  std::atomic<uint64_t> next = 1;
  in_parallel(count, [&](size_t i) {
    runners[i] = std::make_unique<Runner>(job, observers[i + 1]);
    runners[i]->speculative = true;
    if (i == 0) runners[i]->on_progress = first.on_progress;
    for (uint64_t begin = next.fetch_add(chunk); begin < job.blocks; begin = next.fetch_add(chunk)) {
      runners[i]->run(begin, std::min(begin + chunk, job.blocks));
      if (runners[i]->stopped() || !runners[i]->findings.empty()) next = job.blocks;
    }
  });
  if (independent(first, runners)) return runners;
  snapshot.restore();
  return {};
}

}  // namespace

device::LaunchReport run_grid(const Job& job, std::vector<analysis::Observers>& observers,
                              const device::OnProgress& on_progress) {
  Runner first(job, observers[0]);
  first.on_progress = on_progress;
  Runners others;
  const uint64_t alone = job.program.order_matters || !job.launch.order.is_usual() ? job.blocks : 1;
  first.run(0, alone);
  if (alone < job.blocks && !first.stopped()) {
    others = try_in_parallel(first, observers);
    if (others.empty()) first.run(alone, job.blocks);
  }

  device::LaunchReport report{.outcome = first.outcome, .message = first.message, .output = std::move(first.output)};
  if (first.stopped()) report.where = job.line_of(first.stopped_at);
  const auto add = [&](const Runner& runner) {
    report.blocks_run += runner.blocks_run();
    report.work += runner.work();
    report.thread_instructions += runner.thread_instructions;
  };
  add(first);
  for (const auto& runner : others) {
    add(*runner);
    first.observers.merge(runner->observers);
  }
  first.observers.tell([&](auto& observer) { observer.report(report); });
  report.findings = first.findings_with_order();
  report.synchronises = job.program.synchronises;
  report.needs_other_orders = job.program.needs_other_orders;
  report.polls = job.program.polls;
  return report;
}

}  // namespace warplab::emulator
