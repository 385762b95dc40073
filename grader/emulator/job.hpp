#pragma once

#include <algorithm>
#include <vector>

#include "grader/device/launch.hpp"
#include "grader/emulator/memory.hpp"
#include "grader/emulator/program.hpp"

namespace warplab::emulator {

/// One launch: all that its cores share.
struct Job {
  const device::Launch& launch;
  const Program& program;
  Memory& memory;
  std::vector<CacheLine> constants;  ///< The program's, with the arguments filled in.
  std::vector<Region*> writable;     ///< The allocations that the kernel can write, besides module variables.
  bool writes_anywhere = false;
  bool any_watched = false;
  Address grid_workspace = 0;  ///< Where cooperative groups keep the grid's barrier.
  uint64_t blocks = 0;         ///< How many run: fewer than the grid when sampling.

  bool lists_as_writable(const Region& region) const {
    return writes_anywhere || std::find(writable.begin(), writable.end(), &region) != writable.end();
  }
  uint64_t shared_size(const SharedVariable& variable) const {
    return variable.dynamic ? launch.dynamic_shared_bytes : variable.size;
  }
  uint64_t resident_blocks() const { return uint64_t{launch.multiprocessors} * launch.blocks_per_multiprocessor; }
  device::SourceLine line_of(ptx::Location where) const {
    const auto file = program.module->files.find(where.file);
    return {file == program.module->files.end() ? "" : file->second, where.line};
  }
};

/// The coordinates of the `index`th of `extent`, x first.
constexpr device::Dim3 coordinates(uint64_t index, const device::Dim3& extent) {
  return {static_cast<uint32_t>(index % extent.x), static_cast<uint32_t>(index / extent.x % extent.y),
          static_cast<uint32_t>(index / extent.x / extent.y)};
}

}  // namespace warplab::emulator
