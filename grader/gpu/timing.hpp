#pragma once

#include <functional>

#include "grader/device/stopwatch.hpp"
#include "grader/gpu/driver.hpp"

namespace warplab::gpu {

/// Times `enqueue`, which starts work on the GPU without waiting for it, against a copy of `copy_bytes`.
device::Timing time_against_copy(const Driver& driver, const std::function<void()>& enqueue, uint64_t copy_bytes);

}  // namespace warplab::gpu
