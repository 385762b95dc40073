#pragma once

#include <functional>
#include <string>

#include "grader/host/program.hpp"
#include "grader/project/plan.hpp"

namespace warplab::project {

struct BuildOptions {
  int architecture = 90;
  unsigned cores = 1;  ///< Files to compile at once.
  /// Told what is starting now, and an empty text when that is over.
  std::function<void(const std::string&)> on_stage;
  std::function<void(const std::string&)> on_compiler_output;
};

/// Compiles those of the files that have changed, and links them with the stand-in. Throws Error if that fails.
host::Program build(const Plan& plan, const BuildOptions& options);

}  // namespace warplab::project
