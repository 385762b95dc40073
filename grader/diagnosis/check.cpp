#include "grader/diagnosis/check.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/diagnosis/waste.hpp"
#include "grader/diagnosis/waves.hpp"

namespace warplab::diagnosis {
namespace {

/// A lab counts only the loads that the job needs towards fill, so a card can be busy and still not filled.
std::vector<Diagnosis> explain_graded_fill(const grading::CountedCase& counted,
                                           const std::vector<record::FoldedLaunch>& launches) {
  std::vector<Diagnosis> found = explain_fill(launches, counted.card);
  double requests = 0, slots = 0;
  for (const record::FoldedLaunch& launch : launches) {
    requests += static_cast<double>(launch.record->report.fill.requests) * launch.times;
    slots += static_cast<double>(launch.record->report.fill.duration) * launch.times * counted.card.warp_slots();
  }
  const double needless = 1 - ratio(counted.fill * slots, requests);
  if (found.empty() || needless < 0.1) return found;
  const device::SourceLine kernel = found.front().where;
  std::erase_if(found, [](const Diagnosis& cause) { return cause.waste < 0.15; });
  found.insert(
      found.begin(),
      {Pattern::extra_traffic, kernel,
       warplab::format(
           "{:.0f}% of what the lanes load is beyond what the job needs, and does not count as filling the card.",
           100 * needless),
       needless});
  return found;
}

std::vector<Diagnosis> explain_measure(const grading::CountedCase& counted, const grading::Measure& measure) {
  const std::string& counter = measure.limit.counter;
  const std::vector<record::FoldedLaunch> launches = record::fold(counted.launches);
  if (counter == "fill") return explain_graded_fill(counted, launches);
  const device::CounterInfo* counts = device::find_counter(counter);
  if (!measure.limit.max || !counts ||
      (counts->space != device::Space::global && counts->space != device::Space::shared))
    return {};

  const uint64_t needed = (counts->kinds & device::kLoads ? counted.job_load_bytes : 0) +
                          (counts->kinds & ~device::kLoads ? counted.job_write_bytes : 0);
  return explain(traffic_of(launches), {counter, *measure.limit.max * measure.base, static_cast<double>(needed)});
}

}  // namespace

std::vector<Diagnosis> diagnose(const grading::Result& result, const grading::CheckResult& check) {
  constexpr size_t kMost = 4;
  std::vector<Diagnosis> found;
  for (const grading::Measure& measure : check.measures) {
    if (measure.met || measure.counted_case >= result.counted.size()) continue;
    for (Diagnosis& next : explain_measure(result.counted[measure.counted_case], measure)) {
      const auto same = [&next](const Diagnosis& earlier) { return alike(earlier, next); };
      if (found.size() < kMost && std::none_of(found.begin(), found.end(), same)) found.push_back(std::move(next));
    }
  }
  // Keep a line's diagnoses together, so that it is quoted once.
  for (auto next = found.begin(); next != found.end();) {
    const device::SourceLine where = next->where;
    next = std::stable_partition(next, found.end(), [&where](const Diagnosis& other) { return other.where == where; });
  }
  return found;
}

}  // namespace warplab::diagnosis
