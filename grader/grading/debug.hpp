#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/grading/grade.hpp"
#include "grader/trace/story.hpp"

namespace warplab::grading {

/// A hazard of the case, and what the trace adds to it.
struct TracedHazard {
  device::Finding finding;
  std::string kernel;
  std::vector<trace::Note> notes;
};

struct TracedElement {
  std::string place;            ///< "out[33] (row 1, column 0)".
  std::string expected, found;  ///< Empty if the lab does not say.
  bool wrong = false;
  trace::Origin origin;
};

/// All that one `debug` found. Text in it may come from the student: escape it before showing it.
struct Debugging {
  std::string lab, file;
  std::vector<SourceFile> sources;
  std::optional<trace::Note> unbuilt;  ///< Why the file does not build. Then there is nothing else.
  std::string compiler_output;

  std::string case_name, row;  ///< Empty if there was no case to trace.
  std::vector<std::string> notes;
  std::vector<std::string> launches;  ///< "copy<<<4, 256>>>", the first few.
  bool faulty = false;
  std::vector<trace::Note> failure;  ///< How the call went wrong, if it did.
  std::vector<TracedHazard> hazards;
  std::optional<TracedElement> element;
};

/// Runs one case on the emulator, and follows one element back to the inputs. By default they are the case that `check`
/// would show, and its first wrong element. Throws Error if there is no such case or element.
Debugging debug(const course::Lab& lab, const toolchain::Source& source, const GradeOptions& options,
                const std::optional<std::string>& row, const std::optional<std::string>& element);

}  // namespace warplab::grading
