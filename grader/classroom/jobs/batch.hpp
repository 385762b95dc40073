#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "grader/classroom/jobs/job.hpp"

namespace warplab::classroom {

/// Jobs shared among the tasks of a job array. It is written to a file that the tasks read, without the private seed.
struct Batch {
  Marking marking;
  std::vector<Job> jobs;
  size_t tasks = 1;
  /// warplab's, the lab's and nvcc's, as the submitting machine has them.
  std::string versions;

  size_t task_of(size_t job) const { return job % tasks; }
};

std::string batch_json(const Batch& batch);
Batch read_batch(const fs::path& file);

/// Runs one task's share. A task that is started again keeps what it had finished. `versions` are this machine's: if
/// they differ, a result would be filed under the wrong key, so each job gets an error instead.
void run_task(const Batch& batch, size_t task, std::string_view versions);

}  // namespace warplab::classroom
