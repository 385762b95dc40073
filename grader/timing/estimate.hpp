#pragma once

#include <vector>

#include "grader/device/estimate.hpp"
#include "grader/timing/evidence.hpp"
#include "grader/timing/warp_script.hpp"

namespace warplab::timing {

struct Estimated {
  device::Estimate estimate;
  std::vector<double> step_shares;  ///< Of the time, by Steps::all. None if nothing was traced.
  double waiting_share = 0;         ///< The rest, in which blocks wait for earlier ones.
};

/// The time of a launch: one multiprocessor is replayed, and the card's own limits are laid over that.
Estimated estimate(const Evidence& evidence, const Spread& spread, const Steps& steps, const device::CardSpeeds& card,
                   uint64_t shared_bytes_of_block);

}  // namespace warplab::timing
