#pragma once

#include "grader/timing/evidence.hpp"

namespace warplab::timing {

/// Blocks that draw their work from a counter share it evenly on a card. On the emulator the first draws it all before
/// the second starts. If that happened, this makes the evidence that of a wave of blocks with a part each.
void share_out_work_queue(Evidence& evidence, Spread& spread);

}  // namespace warplab::timing
