#pragma once

#include <vector>

#include "grader/trace/story.hpp"
#include "grader/trace/wording.hpp"

namespace warplab::trace {

/// For a race within this launch: its two accesses, the barriers around them, and where one is missing.
std::vector<Note> explain_race(Flow& flow, const Wording& wording, uint32_t launch, const device::Finding& race);

/// For a memory error in this launch: the tests that let the thread get there, and any elements behind its index.
std::vector<Note> explain_bad_access(Flow& flow, const Wording& wording, uint32_t launch, const device::Finding& error);

/// For a launch that never ended: the last tests of the thread that was running.
std::vector<Note> explain_endless(History& history);

}  // namespace warplab::trace
