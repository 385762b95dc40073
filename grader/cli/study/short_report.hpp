#pragma once

#include <string>

#include "grader/grading/result.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::cli::study {

/// Whether the text can be seen all at once. A pipe has room for anything.
bool fits_window(std::string_view text, const report::Terminal& terminal);

/// The first failure in full, and the other checks in a line. That failure is the one to mend, and in a long report it
/// is the first to scroll away.
std::string short_report(grading::Result result, const report::Terminal& terminal);

/// The first failure in one sentence, with its line, for a window that even the short report overflows.
std::string headline(const grading::Result& result, const report::Terminal& terminal);

}  // namespace warplab::cli::study
