#pragma once

#include <cstdint>

namespace warplab::sass {

/// What an instruction does through the texture unit.
enum class TexelUse : uint8_t { none, fetch, surface_load, surface_store };

constexpr TexelUse texel_use(uint64_t opcode) {
  if (opcode >= 0x160 && opcode <= 0x16d) return TexelUse::fetch;                        // TEX, TLD4, TLD and TXD
  if (opcode == 0x199 || opcode == 0x19a) return TexelUse::surface_load;                 // SULD
  return opcode == 0x19d || opcode == 0x19e ? TexelUse::surface_store : TexelUse::none;  // SUST
}

}  // namespace warplab::sass
