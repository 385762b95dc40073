#pragma once

#include <string>

#include "common/layout.hpp"
#include "grader/host/program.hpp"

namespace warplab::host {

/// STEM.cu of this folder, as a submission whose lab calls `function`, which STEM.hpp declares.
inline Program test_program(const std::string& stem, const std::string& function) {
  const fs::path folder = layout::data() / "grader/host/testdata";
  return link_program(toolchain::compile(toolchain::read_source(folder / (stem + ".cu"))),
                      stand_in_for_lab(folder / (stem + ".hpp"), function));
}

}  // namespace warplab::host
