#pragma once

#include <string>
#include <vector>

#include "grader/grading/result.hpp"
#include "grader/report/template.hpp"
#include "grader/report/terminal.hpp"

/// A small case in full: its inputs, then what was expected above what was found.
namespace warplab::report {

std::string values_text(const std::vector<grading::Values>& buffers, const Terminal& terminal);
Html values_html(const std::vector<grading::Values>& buffers);

}  // namespace warplab::report
