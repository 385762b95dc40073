#pragma once

#include "grader/ptx/rewrites/code.hpp"
#include "grader/ptx/rewrites/machine_code.hpp"
#include "grader/ptx/stretches/stretch.hpp"

namespace warplab::ptx {

/// Cuts a function's machine code into stretches, and finds for each a place in the rewritten PTX that the same lanes
/// pass as often. So running the PTX tells which machine instructions a card would issue.
Stretches find_stretches(const Module& module, const Code& code, const MachineCode& machine);

}  // namespace warplab::ptx
