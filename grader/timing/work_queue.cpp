#include "grader/timing/work_queue.hpp"

#include <algorithm>

namespace warplab::timing {

void share_out_work_queue(Evidence& evidence, Spread& spread) {
  if (!evidence.first_block || evidence.blocks < 2) return;
  std::vector<WarpTrace> warps = std::move(evidence.first_block->warps);
  // Each of the others draws once to learn that nothing is left.
  const uint64_t drawn_by_others = evidence.tickets - evidence.first_block_tickets;
  double instructions = 0;
  for (const WarpTrace& warp : warps) instructions += static_cast<double>(warp.instructions);
  if (evidence.first_block_tickets * (evidence.blocks - 1) <= 4 * drawn_by_others || drawn_by_others == 0 ||
      instructions * static_cast<double>(evidence.blocks) < 1.9 * evidence.instructions) {
    return;
  }

  spread.blocks = spread.blocks_to_run = std::min(spread.blocks, spread.wave());
  uint64_t parts = spread.blocks;
  // Where each warp draws for itself, the first has also left its neighbours nothing.
  if (static_cast<double>(warps[0].instructions) > 0.9 * instructions) {
    parts *= warps.size();
    std::fill(warps.begin() + 1, warps.end(), warps[0]);
  }
  // One item cannot be shared, however long it is.
  evidence.longest_warp = evidence.longest_item;
  evidence.longest_turn = 0;
  evidence.instructions = 0;
  for (WarpTrace& warp : warps) {
    warp.instructions = warp.instructions / parts + 1;
    warp.kept_instructions = std::min(warp.kept_instructions, warp.instructions);
    evidence.instructions += static_cast<double>(warp.instructions * spread.blocks);
  }
  evidence.traces = {{0, std::move(warps)}};
}

}  // namespace warplab::timing
