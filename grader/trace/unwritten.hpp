#pragma once

#include <optional>
#include <vector>

#include "grader/trace/story.hpp"
#include "grader/trace/wording.hpp"

/// Why some bytes were never written.
namespace warplab::trace {

/// If the host's last copy or memset to the buffer stopped short of its end, a note of that.
std::optional<Note> short_transfer(const Journal& journal, const Wording& wording, uint32_t buffer);

/// Why nothing had written these bytes: who wrote those nearby, and what became of the thread that would be next.
std::vector<Note> why_unwritten(History& history, const Wording& wording, const Node& bytes);

}  // namespace warplab::trace
