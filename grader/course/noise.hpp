#pragma once

#include <cstdint>

#include "grader/course/case.hpp"

namespace warplab::course {

/// Gives `buffer.before` what its `start` asks for.
void fill(Buffer& buffer, uint64_t& state);

}  // namespace warplab::course
