#pragma once

#include <string>
#include <vector>

#include "grader/host/program.hpp"
#include "grader/project/plan.hpp"

namespace warplab::project {

/// A file, compiled.
struct Part {
  const File* file = nullptr;
  fs::path directory;  ///< Where the names of Compiled::files start from.
  toolchain::Compiled compiled;

  bool has_device_code() const { return !compiled.cubin.empty(); }
  bool relocatable() const { return has_device_code() && file->flags.relocatable; }
  /// Whether other files can take this function or variable from it, on the host or on the device.
  bool defines(const std::string& demangled) const;
};

/// Links them into one program. Its `compiled` stands for all of them, with file names from the first one's folder.
host::Program link_parts(const std::vector<Part>& parts, const Plan& plan, int architecture, host::StandIn stand_in);

}  // namespace warplab::project
