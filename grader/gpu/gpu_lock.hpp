#pragma once

#include <chrono>
#include <string>

#include "common/descriptor.hpp"

namespace warplab::gpu {

/// Waits until no other warplab on this machine, of any user, is profiling the GPU. The lock lasts as long as the
/// descriptor. Throws Unavailable when `patience` runs out.
Descriptor lock_gpu(const std::string& uuid, std::chrono::milliseconds patience);

}  // namespace warplab::gpu
