#pragma once

#include <string>
#include <string_view>

namespace warplab::grading {

/// A hash of device code that ignores what renaming and reformatting the source change: names, line numbers, comments.
std::string ptx_hash(std::string_view ptx);

}  // namespace warplab::grading
