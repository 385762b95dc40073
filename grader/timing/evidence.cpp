#include "grader/timing/evidence.hpp"

#include <algorithm>

namespace warplab::timing {

Spread::Spread(const device::Launch& launch, uint64_t blocks_to_run)
    : blocks(launch.grid.volume()),
      blocks_to_run(blocks_to_run),
      multiprocessors(launch.multiprocessors),
      resident(std::max(launch.blocks_per_multiprocessor, 1U)),
      warps((launch.block.volume() + device::kWarpSize - 1) / device::kWarpSize) {}

uint64_t Spread::blocks_within(uint64_t waves) const {
  return std::min(most_blocks(), waves * resident + most_blocks() % resident);
}

std::vector<uint64_t> Spread::turns_to_trace() const {
  constexpr uint64_t kWaves = 6;
  const uint64_t count = std::min(blocks_within(kWaves), blocks_to_run);
  // Blocks are dealt round the multiprocessors. This one is among the busiest, and away from the grid's first corner.
  const uint64_t own = (blocks - 1) % multiprocessors / 2, waves = most_blocks() / resident, kept = count / resident;
  std::vector<uint64_t> turns(count);
  for (uint64_t i = 0; i < count; ++i) {
    if (blocks_to_run < blocks) {
      turns[i] = i * blocks_to_run / count;
    } else {
      const uint64_t wave = i / resident < kept ? i / resident * waves / kept : waves;
      turns[i] = (wave * resident + i % resident) * multiprocessors + own;
    }
  }
  return turns;
}

}  // namespace warplab::timing
