#include "grader/timing/dram.hpp"

#include <algorithm>

namespace warplab::timing {

using device::kDramLoads;

Dram::Dram(const device::CardSpeeds& card, double write_share) {
  // It is turning from reads to writes and back that costs, so an even mix is the worst.
  const double mix = 2 * std::min(write_share, 1 - write_share);
  for (size_t i = 0; i < latencies_.size(); ++i) {
    latencies_[i] = card.dram_read_ns[i] + mix * (card.dram_copy_ns[i] - card.dram_read_ns[i]);
  }
}

double Dram::latency(double load) const {
  if (load <= kDramLoads.front()) return latencies_.front();
  if (load >= kDramLoads.back()) return load / efficiency();
  const size_t above = std::lower_bound(kDramLoads.begin(), kDramLoads.end(), load) - kDramLoads.begin();
  const double along = (load - kDramLoads[above - 1]) / (kDramLoads[above] - kDramLoads[above - 1]);
  return latencies_[above - 1] + along * (latencies_[above] - latencies_[above - 1]);
}

double Dram::request(double now, double cost) {
  for (; !flights_.empty() && flights_.top().first <= now; flights_.pop()) load_ -= flights_.top().second;
  load_ += cost;
  const double end = now + latency(load_);
  flights_.emplace(end, cost);
  return end;
}

double Dram::takes_more_at(double now) const { return now + std::max(0.0, load_ - kDramLoads.back()) / efficiency(); }

}  // namespace warplab::timing
