#pragma once

#include <functional>
#include <queue>
#include <vector>

#include "grader/device/card_speeds.hpp"

namespace warplab::timing {

/// DRAM as the whole card sees it. A request takes the longer, the more is in flight when it comes.
///
/// A request's cost is the nanoseconds that its bytes take at the nominal rate. Times are in nanoseconds too.
class Dram {
 public:
  /// `write_share` is that of all the launch's bytes.
  Dram(const device::CardSpeeds& card, double write_share);

  /// Returns when the request is done.
  double request(double now, double cost);
  double latency(double load) const;
  /// With more in flight than its queues hold, no new request is taken until this time.
  double takes_more_at(double now) const;
  /// The best that it sustains, over its nominal rate.
  double efficiency() const { return device::kDramLoads.back() / latencies_.back(); }

 private:
  using Flight = std::pair<double, double>;  ///< Its end and its cost.

  std::array<double, device::kDramLoads.size()> latencies_{};
  std::priority_queue<Flight, std::vector<Flight>, std::greater<>> flights_;
  double load_ = 0;
};

}  // namespace warplab::timing
