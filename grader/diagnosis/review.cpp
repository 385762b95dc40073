#include "grader/diagnosis/review.hpp"

#include <algorithm>
#include <map>

#include "common/format.hpp"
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

/// One diagnosis for each way in which the kernel's grids leave the card empty.
void review_grids(KernelReview& kernel, const cards::Card& card) {
  for (const record::FoldedLaunch& launch : kernel.launches) {
    // A small problem cannot fill a card, and is no fault of its grid. It takes a few requests for every warp slot.
    if (requests_of(*launch.record) < uint64_t{4} * card.warp_slots()) continue;
    std::optional<Diagnosis> found = review_fill(*launch.record, card);
    const auto same = [&found](const Diagnosis& earlier) { return earlier.pattern == found->pattern; };
    if (!found || std::any_of(kernel.diagnoses.begin(), kernel.diagnoses.end(), same)) continue;
    if (kernel.launches.size() > 1) found->message += warplab::format(" That is launch {}.", launch.first + 1);
    kernel.diagnoses.push_back(std::move(*found));
  }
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
                       return a.times * requests_of(*a.record) < b.times * requests_of(*b.record);
                     })->record;
    kernel.diagnoses = review(kernel.traffic);
    review_grids(kernel, run.card);
  }
  return kernels;
}

}  // namespace warplab::diagnosis
