#pragma once

#include "grader/standin/channel.hpp"

namespace warplab::standin {

// cudaLimitPersistingL2CacheSize.
cudaError_t set_l2_aside(size_t bytes);
size_t l2_set_aside();

}  // namespace warplab::standin
