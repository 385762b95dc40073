#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "grader/analysis/access_site.hpp"
#include "grader/analysis/buffer.hpp"
#include "grader/device/launch.hpp"

namespace warplab::analysis {

/// What a kernel calls a buffer.
struct Alias {
  std::string_view buffer;
  bool shared = false;
  const names::Array* declared = nullptr;
  int64_t first = 0;  ///< Where the kernel's pointer is, in bytes from the buffer's element 0.

  names::Array placed() const {
    names::Array array = *declared;
    array.first = first;
    return array;
  }
};

/// All that is known of a launch before it runs.
struct Scene {
  const device::Launch& launch;
  const ptx::Module& module;
  std::span<const AccessSite> sites;
  std::vector<Buffer> shared;           ///< The shared variables, by id.
  std::vector<const Buffer*> writable;  ///< The allocations that the kernel can write, besides module variables.
  bool writes_anywhere = false;
  bool any_watched = false;
  uint64_t blocks = 0;                      ///< How many run: fewer than the grid when sampling.
  std::vector<uint32_t> start_order;        ///< In another order than the usual, which of them start first.
  std::span<const ptx::Stretch> stretches;  ///< The machine code. None if the cubin could not be read.
  uint32_t marks = 0;                       ///< How many their cues number.
  std::vector<Alias> aliases;

  /// The array that the place is in, as the kernel declares it. Failing that, it has only the buffer's name.
  names::Array array_at(const Place& place) const;
  bool lists_as_writable(const Buffer& buffer) const {
    return writes_anywhere || std::find(writable.begin(), writable.end(), &buffer) != writable.end();
  }
  uint64_t shared_bytes() const {
    uint64_t bytes = 0;
    for (const Buffer& variable : shared) bytes = std::max(bytes, variable.origin + variable.size);
    return bytes;
  }
  uint32_t warps_per_block() const {
    return static_cast<uint32_t>((launch.block.volume() + kWarpSize - 1) / kWarpSize);
  }
  uint64_t resident_blocks() const { return uint64_t{launch.multiprocessors} * launch.blocks_per_multiprocessor; }
  /// The linear index in the grid of the block that starts `turn`th.
  uint64_t block_at(uint64_t turn) const {
    const uint64_t all = launch.grid.volume();
    if (turn < start_order.size()) turn = start_order[turn];
    if (blocks == all) return turn;
    const auto start_of = [&](uint64_t part) { return static_cast<uint64_t>(__uint128_t{part} * all / blocks); };
    if (!launch.scales) return start_of(turn);
    // The first block of each part may well lie in one column of the grid. Steps of the golden ratio reach them all.
    const uint64_t fraction = (turn + 1) * 0x9e3779b97f4a7c15;
    return start_of(turn) + static_cast<uint64_t>(__uint128_t{fraction} * (start_of(turn + 1) - start_of(turn)) >> 64);
  }
  device::SourceLine line_of(ptx::Location where) const {
    const auto file = module.files.find(where.file);
    return {file == module.files.end() ? "" : file->second, where.line};
  }
};

/// A block that has started.
struct RunningBlock {
  uint32_t slot = 0;  ///< Small, and given to another block once this one has ended.
  uint64_t turn = 0;  ///< How many started before it.
  uint64_t linear_index = 0;
  device::Dim3 index;
};

/// The coordinates of the `index`th of `extent`, x first.
constexpr device::Dim3 coordinates(uint64_t index, const device::Dim3& extent) {
  return {static_cast<uint32_t>(index % extent.x), static_cast<uint32_t>(index / extent.x % extent.y),
          static_cast<uint32_t>(index / extent.x / extent.y)};
}

}  // namespace warplab::analysis
