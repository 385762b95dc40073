#pragma once

#include <string>
#include <vector>

#include "grader/classroom/jobs/batch.hpp"
#include "grader/report/progress.hpp"

namespace warplab::classroom {

struct SlurmRequest {
  std::vector<std::string> options;  ///< For sbatch: "--partition=gpu".
  size_t most_tasks = 100;
  size_t at_once = 0;  ///< 0 leaves it to Slurm.
};

/// Runs the batch's jobs as a job array and waits. Every job ends with a result or an error, judged by its files, since
/// Slurm reports success for a cancelled array and has no accounting on some clusters.
///
/// `folder`, like the jobs, must be on a file system that the nodes share. If an array from an interrupted run is still
/// in the queue, it is waited for first, and only what it leaves undone is submitted.
void run_on_slurm(Batch batch, const SlurmRequest& request, const fs::path& folder, report::Progress& progress);

}  // namespace warplab::classroom
