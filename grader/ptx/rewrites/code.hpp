#pragma once

#include <cstdint>
#include <vector>

#include "grader/ptx/flow_graph.hpp"
#include "grader/ptx/module.hpp"

namespace warplab::ptx {

/// A function with what every rule asks of it: its blocks, and where each register is written and read.
struct Code {
  Code(const Module& whole, uint32_t function_index);

  /// nvcc writes most registers once. Null for the others, which are loop variables and the like.
  const Instruction* only_definition(const Operand& operand) const;

  /// What a register was given by its one `mov`, such as a constant; otherwise the operand itself.
  const Operand& through_move(const Operand& operand) const;

  const Module& module;
  const uint32_t index;
  const Function& function;
  const std::vector<Instruction>& body;
  const FlowGraph graph;
  std::vector<std::vector<uint32_t>> writers, readers;  ///< For each register, indices of `body`, in order.
};

/// The `[address]` of a load, a store or an atomic; null if it has none.
const Operand* address_of(const Instruction& instruction);

/// Bytes of one element of a load, a store or an atomic; 0 if it names no type.
uint32_t element_size(const Instruction& instruction);

/// Bytes a lane.
uint32_t access_width(const Instruction& instruction);

/// Whether ptxas moves no shared access across it. Division and square roots call a subroutine for their hard cases.
bool parts_shared_accesses(const Instruction& instruction);

/// Whether the instruction matters only through its result.
bool is_pure(const Instruction& instruction);

/// Volatile, or part of the memory model: ptxas leaves such an access exactly as written.
bool is_ordered(const Instruction& instruction);

}  // namespace warplab::ptx
