#pragma once

#include <string>
#include <vector>

#include "grader/classroom/jobs/job.hpp"
#include "grader/report/progress.hpp"

namespace warplab::classroom {

/// How many checks this machine or container has the memory to run at once. At least 1.
unsigned checks_that_fit_in_memory();

/// The GPUs that we may use, each as CUDA_VISIBLE_DEVICES names it.
std::vector<std::string> visible_gpus();

/// Runs the jobs, `workers` at a time.
///
/// A GPU's counters serve one process at a time, so each of `gpus` has one job at a time. The other workers meanwhile
/// run jobs ahead on the emulator, which leaves their builds in the cache.
void run_locally(const std::vector<Job>& jobs, const Marking& marking, unsigned workers,
                 const std::vector<std::string>& gpus, report::Progress& progress);

}  // namespace warplab::classroom
