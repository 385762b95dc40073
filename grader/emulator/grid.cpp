#include "grader/emulator/grid.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <memory>

#include "grader/analysis/fill.hpp"
#include "grader/emulator/core.hpp"

namespace warplab::emulator {
namespace {

using Cores = std::vector<std::unique_ptr<Core>>;

// In the units of Launch::work_limit.
constexpr uint64_t kLeastWorkToShare = 2'000'000;
constexpr uint64_t kWorkOfChunk = 500'000;
constexpr uint64_t kBytesCopiedPerWork = 16;
constexpr uint64_t kMostBlocksToShare = uint64_t{1} << 28;

/// Runs `task(0)` to `task(count - 1)` at once.
template <class Task>
void in_parallel(size_t count, Task task) {
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < count; ++i) others.push_back(std::async(std::launch::async, task, i));
  task(0);
  for (std::future<void>& other : others) other.get();
}

/// A copy of all that a launch can write, to go back to.
class Snapshot {
 public:
  Snapshot(const std::vector<Region*>& regions, size_t cores) : regions_(regions) {
    for (const Region* region : regions) copies_.emplace_back(region->size);
    in_parallel(cores, [&](size_t core) {
      for (size_t i = 0; i < regions.size(); ++i) {
        const uint64_t begin = regions[i]->size * core / cores, end = regions[i]->size * (core + 1) / cores;
        std::memcpy(copies_[i].data() + begin, regions[i]->data + begin, end - begin);
      }
    });
  }

  void restore() const {
    for (size_t i = 0; i < regions_.size(); ++i) std::memcpy(regions_[i]->data, copies_[i].data(), regions_[i]->size);
  }

 private:
  std::vector<Region*> regions_;
  std::vector<analysis::ZeroPages> copies_;
};

/// Whether the cores did just what one core would have done.
bool independent(const Core& first, const Cores& others) {
  uint64_t work = first.work();
  for (const auto& core : others) {
    work += core->work();
    if (core->stopped() || !core->findings.all().empty() || work >= first.job().launch.work_limit) return false;
    if (first.memory.overlaps(core->memory) || core->memory.overlaps(first.memory)) return false;
    for (const auto& other : others) {
      if (core != other && core->memory.overlaps(other->memory)) return false;
    }
  }
  return true;
}

/// Tries the blocks after the first on several cores. If they turn out to touch each other's bytes, or anything is
/// found, memory is put back and no cores are returned: one core then does it all, in order.
Cores try_in_parallel(const Core& first, std::vector<analysis::History>& histories, std::vector<uint32_t>& durations) {
  const Job& job = first.job();
  if (histories.size() < 3 || job.blocks < 3 || job.blocks > kMostBlocksToShare || !first.findings.all().empty())
    return {};
  const std::vector<Region*> writable = job.writes_anywhere ? job.memory.writable_regions() : job.writable;
  uint64_t bytes = 0;
  for (const Region* region : writable) bytes += region->size;
  if (first.work() * job.blocks < std::max(kLeastWorkToShare, bytes / kBytesCopiedPerWork)) return {};

  const size_t count = std::min<uint64_t>(histories.size() - 1, job.blocks - 1);
  const Snapshot snapshot(writable, count);
  durations.resize(job.blocks);
  Cores cores(count);
  const uint64_t chunk = std::max<uint64_t>({1, kWorkOfChunk / first.work(), job.blocks / count / 64});
  std::atomic<uint64_t> next = 1;
  in_parallel(count, [&](size_t i) {
    cores[i] = std::make_unique<Core>(job, i + 1, histories[i + 1], durations);
    cores[i]->speculative = true;
    for (uint64_t begin = next.fetch_add(chunk); begin < job.blocks; begin = next.fetch_add(chunk)) {
      cores[i]->run(begin, std::min(begin + chunk, job.blocks));
      if (cores[i]->stopped() || !cores[i]->findings.all().empty()) next = job.blocks;
    }
  });
  if (independent(first, cores)) return cores;
  snapshot.restore();
  durations.resize(1);
  return {};
}

}  // namespace

device::LaunchReport run_grid(const Job& job, std::vector<analysis::History>& histories) {
  std::vector<uint32_t> durations;
  Core first(job, 0, histories[0], durations);
  Cores others;
  const uint64_t alone = job.program.order_matters ? job.blocks : 1;
  first.run(0, alone);
  if (alone < job.blocks && !first.stopped()) {
    others = try_in_parallel(first, histories, durations);
    if (others.empty()) first.run(alone, job.blocks);
  }

  device::LaunchReport report{.outcome = first.outcome, .message = first.message, .output = std::move(first.output)};
  if (first.stopped()) report.where = job.line_of(first.stopped_at);
  report.findings = first.findings.all();
  uint64_t watched_loads = 0;
  const auto add = [&](const Core& core) {
    report.blocks_run += core.blocks_run();
    report.work += core.work();
    report.thread_instructions += core.thread_instructions;
    watched_loads += core.watched_loads();
  };
  add(first);
  for (const auto& core : others) {
    add(*core);
    first.memory.merge(core->memory);
  }
  first.memory.report(report);
  report.fill = analysis::model_fill(durations, watched_loads, job.resident_blocks());
  return report;
}

}  // namespace warplab::emulator
