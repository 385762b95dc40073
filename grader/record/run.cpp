#include "grader/record/run.hpp"

#include <algorithm>
#include <utility>

#include "grader/cards/label.hpp"

namespace warplab::record {

std::string estimated_events_note(const cards::Card& card) {
  return "The code timed itself with events. The times that it got are warplab's estimates for the " +
         cards::label(card) + ", not measurements, and host code takes no time in them.";
}

bool same_hazard(const device::Finding& a, const device::Finding& b) {
  return a.kind == b.kind && ((a.where == b.where && a.other == b.other) || (a.where == b.other && a.other == b.where));
}

void add_hazard(std::vector<Hazard>& hazards, Hazard hazard) {
  const auto known = std::find_if(hazards.begin(), hazards.end(), [&](const Hazard& earlier) {
    return same_hazard(earlier.finding, hazard.finding) && earlier.kernel == hazard.kernel;
  });
  if (known == hazards.end()) return hazards.push_back(std::move(hazard));
  const uint64_t count = known->finding.count + hazard.finding.count;
  if (hazard.finding.reach > known->finding.reach) *known = std::move(hazard);
  known->finding.count = count;
}

std::vector<Hazard> hazards_of(const Launches& launches) {
  std::vector<Hazard> hazards;
  for (const FoldedLaunch& launch : fold(launches)) {
    for (device::Finding finding : launch.record->report.findings) {
      // Only the user's files have relative names. CUB's merge sort reads past its tile on purpose, and ignores the
      // value.
      if (finding.kind == device::Hazard::uninitialised_shared && finding.where.file.starts_with('/')) continue;
      finding.count *= launch.times;
      add_hazard(hazards, {std::move(finding), launch.record->kernel.name});
    }
  }
  return hazards;
}

}  // namespace warplab::record
