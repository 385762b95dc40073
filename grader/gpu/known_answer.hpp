#pragma once

#include "grader/gpu/driver.hpp"
#include "grader/gpu/profiler.hpp"

namespace warplab::gpu {

/// Counts a kernel that moves every counter by a known amount, and throws Unavailable unless all are exact. A shared
/// MIG instance, for one, accepts every call and then returns NaN.
void check_known_answer(const Driver& driver, Profiler& profiler);

}  // namespace warplab::gpu
