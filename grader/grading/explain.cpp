#include "grader/grading/explain.hpp"

#include <algorithm>

#include "common/format.hpp"
#include "grader/device/counter_table.hpp"
#include "grader/diagnosis/instructions.hpp"
#include "grader/diagnosis/review.hpp"
#include "grader/diagnosis/waste.hpp"
#include "grader/diagnosis/waves.hpp"
#include "grader/grading/measure.hpp"
#include "grader/grading/run_case.hpp"

namespace warplab::grading {
namespace {

using diagnosis::Diagnosis;
using diagnosis::Pattern;

/// A lab counts only the loads that the job needs towards fill, so a card can be busy and still not filled.
std::vector<Diagnosis> explain_graded_fill(const CountedCase& counted,
                                           const std::vector<record::FoldedLaunch>& launches) {
  std::vector<Diagnosis> found = diagnosis::explain_fill(launches, counted.card);
  const double needless = 1 - diagnosis::ratio(counted.fill, counted.totals.fill(counted.card));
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

std::vector<Diagnosis> explain_instructions(const CountedCase& counted) {
  std::vector<Diagnosis> found;
  for (const diagnosis::KernelReview& kernel : diagnosis::review_kernels(counted)) {
    const std::vector<Diagnosis> more = diagnosis::review_instructions(*kernel.kernel, kernel.traffic);
    found.insert(found.end(), more.begin(), more.end());
  }
  return found;
}

std::vector<Diagnosis> explain_measure(const CountedCase& counted, const Measure& measure) {
  // As in a profile, a bad access is the thing to mend, and may itself be what spoils the counts.
  if (has_memory_error(counted)) return {};
  const std::string& counter = measure.limit.counter;
  const std::vector<record::FoldedLaunch> launches = record::fold(counted.launches);
  if (counter == "fill") return explain_graded_fill(counted, launches);
  if (counter == "occupancy" && measure.limit.min && !counted.launches.empty()) {
    return {diagnosis::explain_occupancy(least_occupancy(counted), counted.card)};
  }
  const device::CounterInfo* counts = device::find_counter(counter);
  if (measure.limit.min && measure.ratio < *measure.limit.min) {
    const device::CounterInfo* traffic = traffic_in(counted, measure.limit.per);
    if (traffic == nullptr)
      return counter == "lane_instructions" ? explain_instructions(counted) : std::vector<Diagnosis>{};
    const double allowed = value_of(counted, traffic->name) * measure.ratio / *measure.limit.min;
    return diagnosis::explain(diagnosis::traffic_of(launches), {traffic->name, allowed});
  }
  if (!measure.limit.max || !counts) return {};
  if (!counts->space || counts->space == device::Space::local) return explain_instructions(counted);

  const uint64_t needed = (counts->kinds & device::kLoads ? counted.job_load_bytes : 0) +
                          (counts->kinds & ~device::kLoads ? counted.job_write_bytes : 0);
  return diagnosis::explain(diagnosis::traffic_of(launches),
                            {counter, *measure.limit.max * measure.base, static_cast<double>(needed)});
}

}  // namespace

std::vector<Diagnosis> explain(const std::vector<Measure>& measures, const std::vector<CountedCase>& counted) {
  constexpr size_t kMost = 4;
  std::vector<Diagnosis> found;
  for (const Measure& measure : measures) {
    if (measure.met || measure.limit.on_speed()) continue;
    for (Diagnosis& next : explain_measure(counted[measure.counted_case], measure)) {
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

}  // namespace warplab::grading
