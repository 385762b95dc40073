#pragma once

#include <vector>

#include "grader/analysis/observers.hpp"
#include "grader/device/launch_report.hpp"
#include "grader/emulator/job.hpp"

namespace warplab::emulator {

/// Runs a launch, on as many cores as there are sets of observers where that pays. The report and the memory are always
/// those of running the blocks in order on one core.
device::LaunchReport run_grid(const Job& job, std::vector<analysis::Observers>& observers,
                              const device::OnProgress& on_progress);

}  // namespace warplab::emulator
