#pragma once

#include <string>

#include "grader/report/page_extras.hpp"
#include "grader/report/terminal.hpp"

namespace warplab::grading {
struct Result;
}

namespace warplab::report {

/// The renderings of one result. docs/formats.md describes those that scripts read.
std::string check_text(const grading::Result& result, const Terminal& terminal);
std::string check_json(const grading::Result& result);
std::string check_html(const grading::Result& result, const PageExtras& extras = {});
std::string check_junit(const grading::Result& result);

}  // namespace warplab::report
