#pragma once

#include <string>
#include <vector>

#include "grader/device/device.hpp"
#include "grader/toolchain/link.hpp"

namespace warplab::host {

/// A compiled file, linked with the stand-in runtime. It can run unless `linked.problem` is set.
struct Program {
  toolchain::Compiled compiled;
  toolchain::Linked linked;
  /// If the link failed for want of CUDA calls that warplab lacks, a sentence that names them: there is no grade.
  std::string unsupported;
  /// Under `profile`, where `compiled` may stand for several files: see device::Image.
  std::vector<device::ImageUnit> units;
  fs::path directory;                   ///< Under `profile`, where the names of its files start from.
  std::vector<std::string> main_files;  ///< Under `profile`, the path of each file that was compiled.

  /// Its device code.
  device::Image image() const;
};

/// The objects that a program needs besides its own. They are cached, and independent of the source: make them while
/// nvcc runs.
struct StandIn {
  std::vector<fs::path> inputs;
  bool submission = false;
};

/// For a Session: the program starts by calling `function`, which `header` declares.
StandIn stand_in_for_lab(const fs::path& header, const std::string& function);
/// For `profile`: the program starts in its own main().
StandIn stand_in_for_main();

Program link_program(toolchain::Compiled compiled, const StandIn& stand_in, const std::vector<std::string>& flags = {});

}  // namespace warplab::host
