#pragma once

#include <string>
#include <string_view>

namespace warplab::grading {
struct Result;
}
namespace warplab::profiling {
struct Profile;
}

/// Findings as a compiler prints them, one to a line, so that an editor can jump to each:
///
///     labs/transpose/transpose.cu:7:3: error: coalesced-stores: 32.0 sectors per request; 4 is ideal
namespace warplab::report {

/// What costs points is an error. Its causes, and what costs none, are warnings.
std::string check_gcc(const grading::Result& result);

/// What makes a result wrong is an error, and the rest are warnings. The compiler's messages are not among them.
std::string profile_gcc(const profiling::Profile& profile);

/// The errors and warnings among nvcc's messages. One that names no line is put at the top of `main_path`.
std::string compiler_gcc(std::string_view messages, const std::string& main_path);

}  // namespace warplab::report
