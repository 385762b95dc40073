#pragma once

#include <string>

#include "grader/grading/debug.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::report {

/// `subject` is what follows a command's name to mean this lab and file.
std::string debug_text(const grading::Debugging& found, const std::string& subject, const Terminal& terminal);
std::string debug_json(const grading::Debugging& found);

}  // namespace warplab::report
