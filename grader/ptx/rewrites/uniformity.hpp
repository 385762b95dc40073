#pragma once

#include <vector>

#include "grader/ptx/rewrites/code.hpp"

namespace warplab::ptx {

/// For each register, whether lanes of one warp may hold different values in it, as far as a compiler can tell.
std::vector<bool> varying_registers(const Code& code);

}  // namespace warplab::ptx
