#pragma once

#include <string>
#include <string_view>

#include "grader/runtime/server.hpp"
#include "grader/sandbox/process.hpp"

namespace warplab::host {

struct HostFailure {
  runtime::Ending ending = runtime::Ending::crashed;
  std::string message;
};

/// Why host code ended, in a student's words. `output` is what it printed, if we kept that.
HostFailure explain_end(const sandbox::Outcome& outcome, const runtime::LastWords& last_words,
                        const runtime::Memory& memory, const runtime::Limits& limits, std::string_view output);

}  // namespace warplab::host
