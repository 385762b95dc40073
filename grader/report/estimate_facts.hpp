#pragma once

#include <string>
#include <vector>

#include "grader/report/profile_summary.hpp"
#include "grader/report/sources.hpp"
#include "grader/report/table.hpp"

/// What every rendering says of estimates, in the same words. No table here holds a count beside an estimate.
namespace warplab::report {

/// What its bound means, for someone who has not met it, and why that is not the longest bar if it is not.
std::string bound_meaning(const device::Estimate& estimate);

/// The traffic below L1, the hit rates and the achieved occupancy.
std::string caches_sentence(const device::Estimate& estimate);

/// "Estimated on the h100: 110 µs for the 2 launches, bound by DRAM." The totals must have an estimate.
std::string time_sentence(const record::Totals& totals, const cards::Card& card);

/// "By estimate, it costs about 310 µs." Nothing if the finding has no time, or next to none.
std::string cost_sentence(const diagnosis::Diagnosis& found);

struct UnitShare {
  std::string name;
  double share = 0;
  bool bounds = false;
};

/// The speed of light: how near each unit comes to its peak. DRAM, L2, L1 and issue always, the others if in use.
std::vector<UnitShare> unit_shares(const device::Estimate& estimate);

// Each table has no rows if it has nothing to tell.
Table kernel_times_table(const std::vector<KernelSummary>& kernels);
/// Of a kernel whose launches differ.
Table launch_times_table(const KernelSummary& kernel, size_t most_rows);
/// The lines that take the most time.
Table line_times_table(const diagnosis::Traffic& traffic, const Sources& sources, size_t most_rows);
/// The findings of several kernels together, the dearest first.
Table findings_table(const std::vector<KernelSummary>& kernels, const Sources& sources, size_t most_rows);

}  // namespace warplab::report
