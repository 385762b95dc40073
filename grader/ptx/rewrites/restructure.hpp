#pragma once

#include <optional>

#include "grader/ptx/rewrites/code.hpp"

/// The changes that ptxas makes to a function's branches. Each returns nothing if it has nothing to change.
namespace warplab::ptx {

/// `a || b` and `a && b` become one branch, so that the lanes which reach a block by either test run it together.
std::optional<Function> join_conditions(const Code& code);

/// A counted loop runs four iterations at a time, then two, then one.
std::optional<Function> unroll_loops(const Code& code);

}  // namespace warplab::ptx
