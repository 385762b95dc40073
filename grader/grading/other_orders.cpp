#include "grader/grading/other_orders.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "common/text.hpp"

namespace warplab::grading {
namespace {

// In the emulator's units of work, and in the usual order.
constexpr uint64_t kMostWorkOfSmallCase = 12'000'000, kMostWorkOfSmallCases = 40'000'000;
constexpr uint64_t kWorkOfSmallLaunch = 20'000;
// Waiting takes more work in another order, so a call there may use so many times its usual work, and this much more.
constexpr uint64_t kTimesTheUsualWork = 4, kSpareWorkInOtherOrder = 30'000'000;

constexpr size_t kMostLinesBlamed = 6;

}  // namespace

void OtherOrders::consider(const Evidence::Call& call, const runtime::CallResult& result) {
  uint64_t work = 0;
  bool needs_other_orders = false;
  for (const auto& launch : result.launches) {
    work += launch->report.work + kWorkOfSmallLaunch;
    needs_other_orders |= launch->report.needs_other_orders;
  }
  if (!call.index || !needs_other_orders || work > kMostWorkOfSmallCase || work_ + work > kMostWorkOfSmallCases) return;
  cases_.push_back({*call.index, call.name, work});
  work_ += work;
}

void OtherOrders::run(const Trial& trial, const host::Program& program, backend::Worker& worker,
                      Evidence& evidence) const {
  const auto failed = [&] { return evidence.wrong || evidence.has_errors(); };
  for (const device::Order& order : device::other_orders(static_cast<uint32_t>(trial.seed))) {
    if (cases_.empty() || failed()) return;
    if (trial.on_progress) trial.on_progress("Running the small cases in another order");
    host::Session session(program, worker, trial.card);
    for (const SmallCase& small : cases_) {
      const course::Case& task = trial.cases[small.index];
      const host::CallOptions call{.work_limit = kTimesTheUsualWork * small.work + kSpareWorkInOtherOrder,
                                   .order = order};
      const CaseRun result = run_case(session, task, {.call = call, .most_values = trial.most_values});
      // The limits are set for the usual order, and to reach one here proves nothing.
      if (result.call.ending == runtime::Ending::limit) break;
      evidence.add({.task = task, .index = small.index, .name = small.name, .order = order}, result);
      if (failed()) return;
    }
  }
}

std::string blame_order(const device::Order& order, const record::Launches& launches, device::SourceLine& where) {
  std::vector<device::SourceLine> contended;
  for (const auto& launch : launches) {
    for (const device::SourceLine& line : launch->report.contended) {
      if (contended.size() < kMostLinesBlamed && std::count(contended.begin(), contended.end(), line) == 0)
        contended.push_back(line);
    }
  }
  std::string blame = warplab::format(" That was when {}, as they may on a GPU; it was right when {}.",
                                      order.description(), device::Order{}.description());
  if (contended.empty()) return blame;
  where = contended.front();
  std::vector<std::string> lines;
  lines.reserve(contended.size());
  for (const device::SourceLine& line : contended) {
    lines.push_back(line.file == where.file ? std::to_string(line.line)
                                            : warplab::format("{} of {}", line.line, line.file));
  }
  return blame +
         warplab::format(
             " Look at {} {}: an atomic is safe by itself, but it makes no thread wait, and other threads can come "
             "between two of them.",
             lines.size() == 1 ? "line" : "lines", listed(lines));
}

}  // namespace warplab::grading
