#pragma once

#include <string>
#include <string_view>

#include "grader/grading/result.hpp"

/// A whole Result as bytes. They have no format number, as only the very build that wrote them may read them.
namespace warplab::grading {

std::string to_bytes(const Result& result);
Result result_from_bytes(std::string_view bytes);

}  // namespace warplab::grading
