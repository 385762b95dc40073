#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "grader/timing/memory_system.hpp"
#include "grader/timing/warp_script.hpp"

namespace warplab::timing {

/// A traced block, ready to be played.
struct BlockScript {
  const BlockTrace* trace = nullptr;
  std::vector<std::vector<Act>> warps;
};

/// One block in a multiprocessor's queue.
struct Entrant {
  const BlockScript* script = nullptr;
  uint32_t playing = 0;        ///< How many times its script was in the queue before.
  double multiprocessors = 1;  ///< How many have a block at this place in their queue.
};

/// How far a replay had come.
struct Progress {
  double cycles = 0, instructions = 0;
  double warp_cycles = 0;  ///< Resident warps, summed over the cycles.
  Load load;
  SectorCounts sectors;
};

/// For how long a word was held, from the swap that took it to the write that gave it back.
struct Lock {
  double cycles = 0;
  uint64_t swaps = 0;
};

struct Replayed {
  Progress end;
  /// Two moments with whole waves between them, during which the multiprocessor was full.
  Progress steady_from, steady_to;
  std::vector<Load> step_loads;    ///< By Steps::all.
  std::map<uint64_t, Lock> locks;  ///< By address.
};

/// Plays blocks through one multiprocessor, an instruction at a time: four schedulers with their pipes, the scoreboards
/// and stalls that ptxas wrote, barriers, and the memory system.
Replayed replay(std::span<const Entrant> queue, uint32_t resident_blocks, const Steps& steps,
                const device::CardSpeeds& card, const Surroundings& surroundings);

}  // namespace warplab::timing
