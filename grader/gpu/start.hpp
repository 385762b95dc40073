#pragma once

#include "grader/device/serve.hpp"

namespace warplab::gpu {

/// Opens a GPU, and its counters if it can. Whatever stands in the way is explained in the hello.
device::Started start(const device::Setup& setup);

}  // namespace warplab::gpu
