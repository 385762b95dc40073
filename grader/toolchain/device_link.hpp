#pragma once

#include <string>
#include <vector>

#include "grader/toolchain/compile.hpp"

namespace warplab::toolchain {

struct DeviceLinked {
  /// Set if it did not link.
  std::optional<Problem> problem;
  std::vector<std::string> undefined;  ///< Demangled, each once.
  fs::path cubin;
  /// With what the functions that they call need. nvlink says nothing of spills.
  std::vector<KernelResources> kernels;
};

/// Runs nvlink on files that were compiled as `relocatable`. Cached like `compile`.
DeviceLinked link_on_device(const std::vector<const Compiled*>& files, int architecture);

}  // namespace warplab::toolchain
