#include "grader/diagnosis/review.hpp"

#include <algorithm>
#include <map>

#include "common/format.hpp"
#include "grader/diagnosis/access_patterns.hpp"
#include "grader/diagnosis/instructions.hpp"
#include "grader/diagnosis/time_cost.hpp"
#include "grader/diagnosis/waste.hpp"
#include "grader/diagnosis/waves.hpp"

namespace warplab::diagnosis {
namespace {

using device::Counter;
using record::LaunchRecord;

uint64_t requests_of(const LaunchRecord& launch) {
  const device::Counters counters = launch.counters().value_or(device::Counters{});
  return counters[Counter::global_load_requests] + counters[Counter::global_store_requests] +
         counters[Counter::global_atomic_requests];
}

double weight_of(const record::FoldedLaunch& launch) {
  const std::optional<device::Estimate>& estimate = launch.record->report.estimate;
  return launch.times * (estimate ? estimate->time_us : static_cast<double>(requests_of(*launch.record)));
}

/// A small problem cannot fill a card, and is no fault of its grid. A larger one makes a few requests for every warp
/// slot, or loses to its empty slots twice what it takes to start. More blocks are no help to one bound by atomics.
bool could_fill_card(const LaunchRecord& launch, const cards::Card& card, double empty) {
  const std::optional<device::Estimate>& estimate = launch.report.estimate;
  return launch.scale() * requests_of(launch) >= 4.0 * card.warp_slots() ||
         (estimate && time_of_empty_slots(launch, empty) >= 2 * estimate->launch_us &&
          estimate->bound != device::Bound::atomics);
}

bool is_bound_by_a_unit(const LaunchRecord& launch) {
  return launch.report.estimate && launch.report.estimate->bound < device::Bound::latency;
}

/// One diagnosis for each way in which the kernel's grids leave the card empty.
void review_grids(KernelReview& kernel, const cards::Card& card) {
  for (const record::FoldedLaunch& launch : kernel.launches) {
    std::optional<Diagnosis> found = review_fill(*launch.record, card);
    if (!found || !could_fill_card(*launch.record, card, found->waste)) continue;
    if (const auto each = time_of_empty_slots(*launch.record, found->waste)) {
      // More warps on an SM only hide waiting. Where one of the card's units is the limit, they would queue for it.
      const bool no_help = found->pattern == Pattern::low_occupancy && is_bound_by_a_unit(*launch.record);
      found->time_us = no_help ? 0 : *each * launch.times;
    }
    const auto earlier = std::find_if(kernel.diagnoses.begin(), kernel.diagnoses.end(),
                                      [&found](const Diagnosis& d) { return d.pattern == found->pattern; });
    if (earlier != kernel.diagnoses.end()) {
      if (found->time_us) earlier->time_us = earlier->time_us.value_or(0) + found->time_us.value_or(0);
      continue;
    }
    if (kernel.launches.size() > 1) found->message += warplab::format(" That is launch {}.", launch.first + 1);
    kernel.diagnoses.push_back(std::move(*found));
  }
}

/// A warp waits as long for 32 bytes as for 512, so narrow loads hold back a kernel that is bound by those waits.
void review_widths(KernelReview& kernel) {
  const Traffic& traffic = kernel.traffic;
  if (!traffic.estimate || traffic.estimate->bound != device::Bound::latency) return;
  for (const Access& access : traffic.accesses) {
    const device::Site& site = access.site;
    const double share = ratio(site.requests, traffic.emulated[Counter::global_load_requests]);
    const bool packed = site.sectors <= site.ideal && site.bytes > 0.9 * site.requests * device::kWarpSize * site.width;
    if (site.space != device::Space::global || site.kind != device::AccessKind::load || site.width >= 4 || !packed ||
        share < 0.5) {
      continue;
    }
    kernel.diagnoses.push_back(name_width(access));
    kernel.diagnoses.back().time_us = time_of_share(traffic, share * (1 - busiest_share(*traffic.estimate)));
  }
}

bool makes_a_bad_access(const record::FoldedLaunch& launch) {
  const std::vector<device::Finding>& findings = launch.record->report.findings;
  return std::any_of(findings.begin(), findings.end(),
                     [](const device::Finding& finding) { return device::is_memory_error(finding.kind); });
}

void diagnose(KernelReview& kernel, const cards::Card& card) {
  // Lanes that run off a buffer are counted but touch nothing, which looks like waste. The overrun is the thing to
  // mend.
  if (std::any_of(kernel.launches.begin(), kernel.launches.end(), makes_a_bad_access)) return;
  kernel.diagnoses = review(kernel.traffic);
  for (Diagnosis& found : kernel.diagnoses) found.time_us = time_of_waste(kernel.traffic, found);
  for (Diagnosis& found : review_instructions(*kernel.kernel, kernel.traffic))
    kernel.diagnoses.push_back(std::move(found));
  review_widths(kernel);
  review_grids(kernel, card);
  // Partial sectors follow from the finding before them, and cost nothing more.
  for (size_t i = 1; i < kernel.diagnoses.size(); ++i) {
    if (kernel.diagnoses[i].pattern == Pattern::partial_sectors)
      kernel.diagnoses[i].time_us = kernel.diagnoses[i - 1].time_us;
  }
  order_by_time(kernel.diagnoses);
}

}  // namespace

std::vector<KernelReview> review_kernels(const record::Run& run) {
  std::vector<KernelReview> kernels;
  std::map<std::string, size_t> places;
  for (const record::FoldedLaunch& launch : record::fold(run.launches)) {
    const auto place = places.emplace(launch.record->kernel.mangled, kernels.size());
    if (place.second) kernels.push_back({.kernel = &launch.record->kernel});
    kernels[place.first->second].launches.push_back(launch);
  }
  for (KernelReview& kernel : kernels) {
    kernel.traffic = traffic_of(kernel.launches);
    kernel.typical = std::max_element(kernel.launches.begin(), kernel.launches.end(), [](const auto& a, const auto& b) {
                       return weight_of(a) < weight_of(b);
                     })->record;
    diagnose(kernel, run.card);
  }
  return kernels;
}

}  // namespace warplab::diagnosis
