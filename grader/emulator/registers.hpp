#pragma once

#include <cstdint>
#include <vector>

#include "grader/emulator/draft.hpp"
#include "grader/ptx/flow_graph.hpp"

namespace warplab::emulator {

/// The bytes that 32 lanes of a type take.
constexpr uint32_t slot_bytes(ptx::Type type) {
  if (type == ptx::Type::pred) return sizeof(Mask);
  const bool wide =
      type == ptx::Type::b64 || type == ptx::Type::u64 || type == ptx::Type::s64 || type == ptx::Type::f64;
  return kWarpSize * (wide ? 8 : 4);
}

/// The registers that some path reads before it has written them.
std::vector<uint32_t> undefined_registers(const Code& code, const Draft& draft, const ptx::FlowGraph& graph);

/// Gives each register its offset in the frame or, if all warps of a block agree on it, in the block's bank. PTX never
/// reuses a register, so those that live inside one basic block share room here, which keeps a whole block of warps in
/// the CPU's cache.
void assign_registers(Code& code, const Draft& draft, const ptx::FlowGraph& graph);

}  // namespace warplab::emulator
