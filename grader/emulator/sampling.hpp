#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "grader/analysis/observer.hpp"
#include "grader/emulator/job.hpp"

namespace warplab::analysis {
class Observers;
}

namespace warplab::emulator {

/// Chooses how many of a kernel's blocks to run, for launches whose counts are to be scaled up.
class Sampler {
 public:
  /// 0 for all. It tries a few blocks first, to see how much they differ, and leaves memory as it was.
  uint64_t blocks_to_run(const device::Launch& launch, const std::function<Job(const device::Launch&)>& job_for,
                         analysis::Observers& observers);

 private:
  struct Pilot {
    device::Dim3 grid, block;
    double work = 1;    ///< Of the average block.
    double needed = 0;  ///< Blocks, for the counter that differs most between them.
  };

  static Pilot fly(const Job& job, analysis::Observers& observers);

  std::optional<Pilot> last_;
};

/// Multiplies a sample's counts up to the whole grid. The estimate is for the whole grid already.
void scale_up(device::LaunchReport& report, uint64_t blocks_in_grid);

}  // namespace warplab::emulator
