#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "grader/ptx/module.hpp"

namespace warplab::emulator {

/// Which of a kernel's arguments, as offsets of 8-byte words, its global stores and atomics can take their addresses
/// from. Empty if they can go anywhere. Buffers that no such word points at are only read, and need no race shadow.
std::optional<std::vector<uint32_t>> written_pointers(const ptx::Module& module, const ptx::Function& kernel);

}  // namespace warplab::emulator
