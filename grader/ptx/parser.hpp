#pragma once

#include <string_view>

#include "grader/ptx/module.hpp"

namespace warplab::ptx {

/// Reads PTX as nvcc writes it, inline assembly included. It knows the syntax but no opcodes, so an instruction that
/// the emulator lacks still parses. Throws Error, with the line of the PTX, on anything else.
/// The text may be that of several files, as units.hpp says.
Module parse(std::string_view text);

}  // namespace warplab::ptx
