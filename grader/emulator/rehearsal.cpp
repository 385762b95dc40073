#include "grader/emulator/rehearsal.hpp"

#include <algorithm>

#include "grader/emulator/runner.hpp"
#include "grader/emulator/snapshot.hpp"

namespace warplab::emulator {
namespace {

constexpr uint64_t kMostWorkRehearsed = 4'000'000;  // For each order.
constexpr uint64_t kMostBytesRehearsed = 16 << 20;

}  // namespace

std::vector<device::Finding> rehearse(const device::Launch& launch,
                                      const std::function<Job(const device::Launch&)>& job_for,
                                      analysis::Observers& observers) {
  const Job job = job_for(launch);
  const std::vector<const analysis::Buffer*> writable = job.all_that_can_change();
  if (job.program.allocates || Snapshot::size_of(writable) > kMostBytesRehearsed) return {};

  const Snapshot snapshot(writable);
  std::vector<device::Finding> found;
  for (const device::Order& order : device::other_orders(0)) {
    device::Launch trial = launch;
    trial.order = order;
    trial.speeds.reset();
    trial.work_limit = std::min(launch.work_limit, kMostWorkRehearsed);
    const Job again = job_for(trial);
    Runner runner(again, observers);
    runner.run(0, again.blocks);
    snapshot.restore();
    add_new_findings(found, runner.findings_with_order());
    if (runner.outcome == device::Outcome::work_limit) break;
  }
  return found;
}

void add_new_findings(std::vector<device::Finding>& known, const std::vector<device::Finding>& more) {
  for (const device::Finding& finding : more) {
    const auto same = [&](const device::Finding& old) {
      return old.kind == finding.kind && ((old.where == finding.where && old.other == finding.other) ||
                                          (old.where == finding.other && old.other == finding.where));
    };
    if (std::none_of(known.begin(), known.end(), same)) known.push_back(finding);
  }
}

}  // namespace warplab::emulator
