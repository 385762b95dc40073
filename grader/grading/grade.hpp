#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "grader/backend/backend.hpp"
#include "grader/course/lab.hpp"
#include "grader/course/one_case.hpp"
#include "grader/grading/case_queue.hpp"
#include "grader/grading/result.hpp"
#include "grader/toolchain/source.hpp"

namespace warplab::grading {

struct GradeOptions {
  std::string device{cards::kDefaultCard};  ///< As `--device` takes it.
  std::optional<uint64_t> seed;  ///< By default it comes from the source, so that a file always gets the same report.
  bool require_confinement = false;
  bool require_counters = false;  ///< A GPU that stops counting midway is an Error, not a reason to use the emulator's.
  std::function<void(const std::string&)> on_progress;  ///< Told what is starting now.
  std::optional<course::OneCase> only;                  ///< Runs this case alone, and gives no points.
};

inline constexpr std::string_view kUnlistedNote = "This row is not one of the cases that the lab shows.";

/// Builds a submission, runs it on every case and judges it. Throws Error if there is no grade.
Result grade(const course::Lab& lab, const toolchain::Source& source, backend::Backend& backend,
             const GradeOptions& options = {});

}  // namespace warplab::grading
