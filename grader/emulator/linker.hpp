#pragma once

#include <cstdint>
#include <span>

#include "grader/emulator/narrator.hpp"
#include "grader/emulator/program.hpp"

namespace warplab::emulator {

/// Translates a kernel and all that it can call. `variables` has the address of each of the module's variables.
/// With a scribe, the program tells it of each instruction.
Program link(const ptx::Module& module, const sass::Listings& listings, uint32_t kernel,
             std::span<const Address> variables, analysis::Scribe* scribe);

/// A variable's name as its source has it: "tile" for `_ZZ6kernelPiE4tile`.
std::string source_name(const ptx::Variable& variable);

}  // namespace warplab::emulator
