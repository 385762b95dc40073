#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "grader/ptx/module.hpp"

// What a kernel's text shows that it cannot write. Reads of such memory cannot race, and so are cheap to check.

namespace warplab::emulator {

/// Which of a kernel's arguments, as offsets of 8-byte words, its global stores and atomics can take their addresses
/// from. Empty if they can go anywhere.
std::optional<std::vector<uint32_t>> written_pointers(const ptx::Module& module, const ptx::Function& kernel);

/// Whether every path from an instruction comes to a barrier of the whole block, or to the kernel's end, without
/// anything that could write shared memory.
bool only_reads_shared_after(const ptx::Function& function, size_t instruction);

}  // namespace warplab::emulator
