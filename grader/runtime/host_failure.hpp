#pragma once

#include <string>
#include <string_view>

#include "grader/runtime/server.hpp"
#include "grader/sandbox/process.hpp"

namespace warplab::runtime {

struct HostFailure {
  Ending ending = Ending::crashed;
  std::string message;
};

/// Why host code ended, in a student's words. `output` is what it printed, if we kept that.
HostFailure explain_end(const sandbox::Outcome& outcome, const LastWords& last_words, const Memory& memory,
                        const Limits& limits, std::string_view output);

}  // namespace warplab::runtime
