#pragma once

#include <vector>

#include "grader/device/device.hpp"

namespace warplab::ptx {
struct Module;
}

namespace warplab::device {

/// The kernels that a PTX module defines, in order, with their parameters laid out as the driver does.
std::vector<Kernel> describe(const ptx::Module& module);

}  // namespace warplab::device
