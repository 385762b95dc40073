#pragma once

#include "grader/trace/story.hpp"
#include "grader/trace/wording.hpp"

namespace warplab::trace {

/// How these bytes of a buffer came to hold what they do at the journal's end. A shared one is block 0's.
Origin origin_of(Flow& flow, const Wording& wording, uint32_t buffer, int64_t offset, uint32_t size);

}  // namespace warplab::trace
