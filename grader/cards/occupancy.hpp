#pragma once

#include <cstdint>
#include <string>

#include "grader/cards/card.hpp"

namespace warplab::cards {

/// What a kernel needs of a multiprocessor, as ptxas reports it.
struct Resources {
  uint32_t registers = 0;  ///< A thread.
  uint32_t static_shared_bytes = 0;
  uint32_t local_bytes = 0;  ///< Stack frame, a thread.
  uint32_t spill_bytes = 0;  ///< Spill stores, a thread.
  uint32_t barriers = 1;

  bool operator==(const Resources&) const = default;
};

struct Occupancy {
  uint32_t blocks = 0;     ///< On one multiprocessor at a time. 0 if the block does not fit.
  uint32_t warps = 0;      ///< Likewise.
  double fraction = 0;     ///< Of the multiprocessor's warp slots.
  std::string limited_by;  ///< "warps", "blocks", "registers", "shared memory" or "barriers".
};

/// Theoretical occupancy, by the toolkit's own calculator.
Occupancy occupancy(const Card& card, const Resources& kernel, uint32_t block_threads, uint64_t dynamic_shared_bytes);

}  // namespace warplab::cards
