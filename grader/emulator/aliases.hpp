#pragma once

#include <utility>
#include <vector>

#include "grader/emulator/job.hpp"
#include "grader/names/declarations.hpp"

namespace warplab::emulator {

/// What the source of one kernel calls the buffers that it can reach.
class KernelNames {
 public:
  KernelNames(const names::Declarations& declarations, const Program& program);

  /// For a launch whose shared variables are in place. They point into this and into the job's buffers.
  std::vector<analysis::Alias> aliases(const Job& job) const;

 private:
  std::vector<std::pair<uint32_t, names::Array>> parameters_;  ///< With their offsets among the arguments.
  std::vector<names::Array> shared_, variables_;
};

}  // namespace warplab::emulator
