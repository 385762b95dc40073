#pragma once

#include <cstdint>

#include "grader/analysis/access.hpp"

namespace warplab::analysis {

/// What the hardware counts for one request.
struct Cost {
  uint16_t bytes = 0;  ///< Distinct bytes.
  uint8_t lanes = 0;
  uint8_t sectors = 0, lines = 0, wavefronts = 0;
  uint8_t ideal = 0;  ///< The sectors of a packed request, or the wavefronts of one without conflicts.

  int excess() const { return sectors + wavefronts - ideal; }
};

/// Distinct 32-byte sectors and 128-byte lines. Atomics to one address are not merged, so for them a sector counts at
/// least as often as its most-used address, and how many more times depends on where the lines lie.
Cost global_cost(const WarpAccess& access);

/// The same for part of a bulk copy, as 16 bytes a lane. The copy engine moves 128 bytes at a time from the start of
/// the copy, so a sector that two such pieces share is moved twice.
Cost bulk_cost(const WarpAccess& access);

/// Passes through the 32 banks: for each group of lanes served together, the distinct words in the fullest bank.
///
/// A group is the warp for up to 4 bytes a lane, a half-warp for 8 and a quarter for 16. Two neighbouring groups load
/// in one pass if their lanes share addresses in pairs and have no conflict; so do up to 16 lanes that load one
/// address.
/// In an ldmatrix, each matrix has passes of its own.
Cost shared_cost(const WarpAccess& access, bool of_matrices = false);

/// Cycles that a global request keeps L1 busy: each of the four banks of tags looks up a line a cycle, and the data
/// lies in the same 32 banks as shared memory. No counter is checked against this; it is for the time model.
int l1_passes(const WarpAccess& access);

}  // namespace warplab::analysis
