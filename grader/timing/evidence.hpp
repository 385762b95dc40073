#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "grader/device/launch.hpp"
#include "grader/ptx/stretches/stretch.hpp"
#include "grader/timing/hot_spots.hpp"
#include "grader/timing/line_sample.hpp"
#include "grader/timing/relays.hpp"
#include "grader/timing/trace.hpp"

namespace warplab::timing {

inline double usable_l2_bytes(const device::CardSpeeds& card) {
  return card.l2_bytes * card.l2_sweep_share / LineSample::kHalfSpeedSweep;
}

/// How a launch's blocks fall on the card.
struct Spread {
  Spread(const device::Launch& launch, uint64_t blocks_to_run);

  uint64_t blocks = 0;  ///< Of the whole grid.
  uint64_t blocks_to_run = 0;
  uint32_t multiprocessors = 0;
  uint32_t resident = 0;  ///< Blocks on a multiprocessor at a time.
  uint32_t warps = 0;     ///< Of a block.

  uint64_t wave() const { return uint64_t{multiprocessors} * resident; }
  /// The blocks that the busiest multiprocessor gets.
  uint64_t most_blocks() const { return (blocks + multiprocessors - 1) / multiprocessors; }
  /// The same without as many whole waves as it takes to leave no more than `waves` and the last, ragged one.
  uint64_t blocks_within(uint64_t waves) const;
  /// The turns of the blocks to trace, rising: those of one busy multiprocessor, in waves from all over the launch.
  std::vector<uint64_t> turns_to_trace() const;
};

/// What a run on the emulator leaves for the model.
struct Evidence {
  std::vector<BlockTrace> traces;         ///< By turn.
  std::optional<BlockTrace> first_block;  ///< If the kernel may draw tickets: atomics whose results it uses.
  LineSample lines;
  HotSpots hot_spots;
  Relays relays;
  std::vector<uint64_t> buffer_bytes;  ///< By id.

  // Of all the blocks that ran.
  uint64_t blocks = 0;
  double instructions = 0;
  double atomic_sectors = 0, stored_sectors = 0;
  double longest_warp = 0;  ///< Its instructions.
  uint64_t longest_turn = 0;
  uint64_t tickets = 0, first_block_tickets = 0;
  double longest_item = 0;  ///< The most instructions that a warp ran while its block drew no ticket.
};

}  // namespace warplab::timing
