#pragma once

#include <optional>

#include "grader/ptx/rewrites/code.hpp"
#include "grader/ptx/rewrites/edits.hpp"
#include "grader/ptx/rewrites/machine_code.hpp"
#include "grader/ptx/rewrites/structure.hpp"

/// One function for each thing that ptxas does, in the order that they run.
namespace warplab::ptx {

/// wmma becomes the loads, stores and products that the machine has, for the later rules to match like any others.
Function expand_wmma(Function function, const MachineCode& machine);

// These change the function. Each returns nothing if it has nothing to change.

/// `a || b` and `a && b` become one branch, so that the lanes which reach a block by either test run it together.
std::optional<Function> join_conditions(const Code& code, const MachineCode& machine);

/// A counted loop runs four iterations at a time, then two, then one. Marks the parts in `machine` too.
std::optional<Function> unroll_loops(const Code& code, MachineCode& machine);

// These each add to `edits`.

/// Where `a || b` or `a && b` stays as two branches, the lanes which reach a block by either may wait for each other
/// there, though others never come to it.
void rejoin_lanes(const Structure& structure, Edits& edits);

/// A load or a store counts as the machine instructions that were made from it: none, narrower ones or a wider one. A
/// load counts where the machine code has it, which may be before its loop or on the other side of a branch.
void count_accesses(const Structure& structure, Edits& edits);

/// The lanes of an integer atomic at one provably common address are combined first, and so are like atomics in a row.
void combine_atomics(const Code& code, const MachineCode& machine, Edits& edits);

/// A multiplication and an addition that name no rounding mode become one fused instruction.
void fuse_multiplies(const Code& code, const MachineCode& machine, Edits& edits);

}  // namespace warplab::ptx
