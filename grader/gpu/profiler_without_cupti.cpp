// Takes the place of range_profiler.cpp where the toolkit lacks CUPTI's headers.
#include "grader/gpu/library.hpp"
#include "grader/gpu/profiler.hpp"

namespace warplab::gpu {

std::unique_ptr<Profiler> open_profiler(CUcontext /*context*/, uint32_t /*gpu*/, const std::string& /*toolkit*/) {
  throw Unavailable(device::Obstacle::no_cupti, "warplab was built without CUPTI",
                    "Install CUPTI from CUDA 12.6 Update 2 or later, delete the build folder and build again.");
}

}  // namespace warplab::gpu
