#pragma once

#include "grader/grading/result.hpp"
#include "grader/report/template.hpp"

namespace warplab::report {

/// The lab's pictures, as PNG images within the page. Empty if there are none.
Html pictures_html(const grading::Result& result);

}  // namespace warplab::report
