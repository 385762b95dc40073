#pragma once

#include <optional>
#include <string>

#include "grader/cards/card.hpp"
#include "grader/course/lab.hpp"
#include "grader/grading/result.hpp"
#include "grader/host/program.hpp"
#include "grader/toolchain/source.hpp"

namespace warplab::grading {

struct Build {
  host::Program program;
  std::optional<toolchain::Problem> problem;  ///< Why the `build` check fails. If set, the program cannot run.
  std::string messages;                       ///< The compiler's and the linker's own words.
};

/// The file, then its helper headers, as a report quotes them.
std::vector<SourceFile> sources_of(const toolchain::Source& source);

/// Compiles a submission, confined, and links it so that the lab's function can be called.
/// Throws Error if it needs something that warplab lacks.
Build build(const course::Lab& lab, const toolchain::Source& source, const cards::Card& card);

}  // namespace warplab::grading
