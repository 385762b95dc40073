#pragma once

#include <optional>
#include <string>

#include "grader/grading/result.hpp"

namespace warplab::cli::study {

/// A hint that is drawn from what the check found, to come before those that the lab's author wrote.
struct FirstHint {
  std::string topic;  ///< The kind of finding. When it changes, the hints start again.
  std::string text;
  device::SourceLine where;
};

/// For the first check that fails, if that is memory-safe, race-free or correct.
std::optional<FirstHint> first_hint(const grading::Result& result);

}  // namespace warplab::cli::study
