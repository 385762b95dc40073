#include "grader/diagnosis/check.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "grader/diagnosis/waste.hpp"
#include "grader/diagnosis/waves.hpp"

namespace warplab::diagnosis {
namespace {

std::vector<Diagnosis> explain_measure(const grading::CountedCase& counted, const grading::Measure& measure) {
  const std::string& counter = measure.limit.counter;
  const std::vector<runtime::FoldedLaunch> launches = runtime::fold(counted.launches);
  if (counter == "fill") return explain_fill(launches, counted.card);
  if (!measure.limit.max || !(counter.starts_with("global_") || counter.starts_with("shared_"))) return {};

  const bool loads = contains(counter, "load");
  const bool writes = contains(counter, "write") || contains(counter, "store") || contains(counter, "atomic");
  const uint64_t needed = (writes ? 0 : counted.job_load_bytes) + (loads ? 0 : counted.job_write_bytes);
  return explain(traffic_of(launches), {counter, *measure.limit.max * measure.base, static_cast<double>(needed)});
}

}  // namespace

bool alike(const Diagnosis& a, const Diagnosis& b) {
  return a.pattern == b.pattern && a.where == b.where && a.message == b.message;
}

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
