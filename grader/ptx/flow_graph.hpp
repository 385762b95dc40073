#pragma once

#include <cstdint>
#include <vector>

#include "grader/ptx/module.hpp"

namespace warplab::ptx {

struct BasicBlock {
  uint32_t begin = 0, end = 0;  ///< Indices of Function::body.
  std::vector<uint32_t> successors, predecessors;
};

/// A function's basic blocks, in the order of its text. Block 0 is the entry.
struct FlowGraph {
  std::vector<BasicBlock> blocks;
  std::vector<uint32_t> block_of;  ///< For each instruction.
};

FlowGraph flow_graph(const Function& function);

inline constexpr uint32_t kNoBlock = UINT32_MAX;

/// For each block, the nearest other that lies on every way to it, or kNoBlock.
std::vector<uint32_t> dominators(const FlowGraph& graph);

/// For each block, the nearest other that lies on every way from it out of the function, or kNoBlock.
std::vector<uint32_t> post_dominators(const FlowGraph& graph);

/// Whether `first` is `block` or lies above it, in a tree that `dominators` or `post_dominators` gave.
inline bool is_above(const std::vector<uint32_t>& tree, uint32_t first, uint32_t block) {
  while (block != first && block != kNoBlock) block = tree[block];
  return block == first;
}

/// For each block, the block where lanes that part at its end run together again, or kNoBlock if they never do.
///
/// This is the immediate post-dominator, but for one thing that the hardware also does: lanes do not wait for those
/// that leave the kernel, so an early `return` does not keep the others apart.
std::vector<uint32_t> reconvergence_points(const Function& function, const FlowGraph& graph);

}  // namespace warplab::ptx
