#pragma once

#include <vector>

#include "grader/ptx/rewrites/addresses.hpp"
#include "grader/ptx/rewrites/code.hpp"
#include "grader/ptx/rewrites/rewrites.hpp"

/// One function for each thing that ptxas does. They run in this order, and each fills in its part of `rewrites`.
namespace warplab::ptx {

/// A load whose result is never used goes, and one of which only a part is used shrinks.
void trim_loads(const Code& code, std::vector<Rewrite>& rewrites);

/// Nothing changes read-only memory, so `__ldg` of an address that was loaded already goes.
void reuse_read_only_loads(const Code& code, const Addresses& addresses, std::vector<Rewrite>& rewrites);

/// Shared loads or stores of neighbouring words become one wide access, where its alignment can be proved.
void merge_shared_accesses(const Code& code, const Addresses& addresses, std::vector<Rewrite>& rewrites);

/// The lanes of an integer atomic at one provably common address are combined first.
void aggregate_atomics(const Code& code, std::vector<Rewrite>& rewrites);

/// A multiplication and an addition that name no rounding mode become one fused instruction.
void fuse_multiplies(const Code& code, std::vector<Rewrite>& rewrites);

}  // namespace warplab::ptx
