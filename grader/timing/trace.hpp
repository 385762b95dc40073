#pragma once

#include <cstdint>
#include <vector>

#include "grader/device/launch_report.hpp"

namespace warplab::timing {

/// How many of a line's four sectors a mask has.
constexpr int count_of(uint64_t sectors) { return 0x4332'3221'3221'2110 >> 4 * sectors & 7; }

/// What one request wants of one 128-byte line.
struct LineUse {
  uint64_t line : 56 = 0;  ///< Its address over 128. In local memory, the word of each thread's stack.
  uint64_t sectors : 4 = 0;
  uint64_t whole : 4 = 0;  ///< The sectors of which it touches every byte.
};

/// One warp's use of one memory instruction.
struct Request {
  int ptx_line = 0;    ///< Which its machine instruction carries.
  uint32_t visit = 0;  ///< How many stretches the warp had run by then.
  uint32_t first_line = 0;
  uint8_t lines = 0;
  uint8_t passes = 1;  ///< Through L1's tags or banks. For constants, the distinct addresses.
  uint8_t queued = 1;  ///< Of an atomic: the lanes in the fullest bank, or its sectors counted once for each pass.
  device::Space space = device::Space::global;
  device::AccessKind kind = device::AccessKind::load;
  bool skips_l1 = false;
  bool asynchronous = false;
  bool swaps = false;  ///< An exchange or a compare-and-swap whose result is used, as when a lock is taken.
  /// Of a texture or a surface: the words of all texels that it reads, as if each group of four lanes were full.
  uint16_t texel_words = 0;
  uint32_t buffer = 0;  ///< Its id.
  uint64_t address = 0;
};

/// What one warp did, in order. A long one is cut off, and only counted from there.
struct WarpTrace {
  std::vector<uint32_t> visits;  ///< Stretches.
  std::vector<Request> requests;
  std::vector<LineUse> lines;
  uint64_t instructions = 0, kept_instructions = 0;
};

struct BlockTrace {
  uint64_t turn = 0;
  std::vector<WarpTrace> warps;
};

}  // namespace warplab::timing
