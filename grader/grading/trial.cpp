#include "grader/grading/trial.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "grader/grading/other_orders.hpp"

namespace warplab::grading {
namespace {

// In the emulator's units of work. An endless kernel reaches the first in seconds. The second lets one thread loop over
// the largest case. The third stops a submission that stays just inside its budget in every call.
constexpr uint64_t kWorkPerCall = 250'000'000;
constexpr uint64_t kWorkPerJobByte = 12;
constexpr uint64_t kSpareWorkInAll = 2'000'000'000;

constexpr std::chrono::seconds kGpuDeadline{10};  // For one launch.

std::vector<const cards::Card*> cards_of(const Trial& trial) {
  std::vector<const cards::Card*> cards = {&trial.card};
  for (const std::string& id : trial.lab.cards) {
    if (id != trial.card.id) cards.push_back(&cards::find_card(id));
  }
  return cards;
}

uint64_t work_of(const record::Launches& launches) {
  uint64_t work = 0;
  for (const auto& launch : launches) work += launch->report.work;
  return work;
}

uint64_t job_work_of(const course::Case& task) {
  return task.spec.instruction_budget.value_or(kWorkPerJobByte * (task.job_load_bytes + task.job_write_bytes));
}

}  // namespace

host::CallOptions budget_for(const course::Case& task, uint64_t spare_work) {
  if (task.spec.instruction_budget) spare_work = 0;
  // Launches take time too. They draw on the job's share, so that a loop cannot have the most of both.
  return {.work_limit = std::min(kWorkPerCall, spare_work) + job_work_of(task),
          .work_of_launch = job_work_of(task) / runtime::Limits{}.launches,
          .read_counters = task.spec.counted};
}

void Trial::run(const host::Program& program, backend::Worker& worker, Evidence& evidence) const {
  const bool on_gpu = worker.kind() == backend::Worker::Kind::gpu;
  worker.set_deadline(on_gpu ? kGpuDeadline : kEmulatorDeadline);
  uint64_t spare_work = kSpareWorkInAll;
  OtherOrders other_orders;
  for (const cards::Card* modelled : cards_of(*this)) {
    const bool counts_here = lab.cards.empty() || std::count(lab.cards.begin(), lab.cards.end(), modelled->id) > 0;
    // A process for each card, since honest code may look up the card's size once and keep it.
    host::Session session(program, worker, *modelled);
    if (!on_gpu && modelled == &card) evidence.kernels = session.kernels();

    for (size_t index = 0; index < lab.cases.size(); ++index) {
      if (lab.cases[index].counted ? !counts_here : modelled != &card) continue;
      const course::Case& task = cases[index];
      const std::string name =
          task.spec.name() + (task.spec.counted && !lab.cards.empty() ? " on " + modelled->id : "");
      if (on_progress) on_progress(warplab::format("Running {}{}", name, on_gpu ? " on the GPU" : ""));

      const CaseRun result = run_case(session, task,
                                      {.call = budget_for(task, spare_work),
                                       .explain = evidence.would_show(task),
                                       .pictures = !task.spec.hidden,
                                       .most_values = most_values});
      const uint64_t work = work_of(result.call.launches);
      spare_work -= std::min(spare_work, work - std::min(work, job_work_of(task)));

      const Evidence::Call made{task, index, name, task.spec.counted, on_gpu};
      evidence.add(made, result);
      if (evidence.stop) return;
      if (!on_gpu && modelled == &card) other_orders.consider(made, result.call);
    }
  }
  other_orders.run(*this, program, worker, evidence);
}

}  // namespace warplab::grading
