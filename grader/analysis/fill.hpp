#pragma once

#include <cstdint>
#include <span>

#include "grader/device/launch_report.hpp"

namespace warplab::analysis {

/// Starts blocks in order, each as soon as one of `slots` is free. A block lasts as long as its busiest warp has load
/// requests; `requests` is the total of all warps.
device::Fill model_fill(std::span<const uint32_t> block_durations, uint64_t requests, uint64_t slots);

}  // namespace warplab::analysis
