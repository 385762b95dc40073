#include "grader/timing/relays.hpp"

#include <algorithm>
#include <cmath>

#include "grader/device/launch.hpp"

namespace warplab::timing {

bool Relays::wait(Block& block, uint32_t warp, uint64_t address, uint32_t lanes, bool swaps) {
  const auto found = flags_.find(address);
  if (found == flags_.end() || found->second.turn == block.turn) return false;
  const Flag& flag = found->second;
  // A block that takes several tiles joins a relay again with each.
  if (block.has_signalled && flag.legs == 0) {
    // A word that many blocks write is a barrier's, or a lock's.
    if (flag.reused || block.legs > 0 || block.window > 0 || flag.turn + 1 != block.turn) return false;
    // Near the start of the grid, a warp has fewer flags to look at than it has lanes.
    block.window = lanes >= block.turn ? device::kWarpSize : lanes;
    return true;
  }
  // Blocks may take a lock in any order, and the time for which they hold it is modelled apart.
  if (swaps && flag.reused) return false;
  block.legs = std::max(block.legs, flag.legs + 1);
  block.waiting_warps |= 1U << warp;
  return true;
}

void Relays::signal(Block& block, uint32_t warp, uint64_t address) {
  if (!block.has_signalled && (block.waiting_warps >> warp & 1) == 0) block.legs = 0;
  block.has_signalled = true;
  legs_ = std::max(legs_, block.legs);
  if (block.window > 0 && !block.finished) {
    block.finished = true;
    ++blocks_looking_back_;
    last_to_look_back_ = block;
  }

  constexpr size_t kMostFlags = 1 << 20;
  if (flags_.size() == kMostFlags) flags_.clear();
  Flag& flag = flags_.try_emplace(address, Flag{block.turn, block.legs}).first->second;
  // The first that a block writes there may be all that another waits for.
  if (flag.turn != block.turn) flag = {block.turn, block.legs, true};
}

double Relays::legs_of_look_back(uint64_t blocks, uint32_t window) const {
  if (blocks_looking_back_ == 0) return 0;
  // In its step s, a block looks s windows back, and ends if it finds one that ended in an earlier step. So s windows
  // of blocks end in that step, and s * s / 2 have ended by then. A fence in a step, and the load of the sum after it,
  // each take as long again.
  const double steps = std::sqrt(2.0 * static_cast<double>(blocks) / window);
  return last_to_look_back_.fenced ? 3 * steps : steps;
}

}  // namespace warplab::timing
