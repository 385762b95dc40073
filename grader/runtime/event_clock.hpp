#pragma once

#include <cstdint>
#include <utility>

#include "grader/cards/card.hpp"

namespace warplab::runtime {

/// The time on the modelled card, as events see it. Launches, memsets and copies follow one another whatever their
/// streams, and host code takes no time.
class EventClock {
 public:
  void launched(double time_us) { pass(time_us); }
  /// A memset or a copy within the device, which reads and writes `bytes` in all.
  void moved_on_device(uint64_t bytes, const cards::Card& card);
  void moved_with_host(uint64_t bytes);

  /// The time of an event that is recorded now, in nanoseconds. No two have the same.
  uint64_t record_event();
  /// Whether an event has been recorded, after which every launch needs an estimate.
  bool watched() const { return last_event_ != 0; }

  /// The time of the memsets and copies within the device since this was last asked.
  double take_transfer_us() { return std::exchange(transfer_us_, 0); }

 private:
  void pass(double time_us);

  uint64_t now_ = 0, last_event_ = 0;
  double transfer_us_ = 0;
};

}  // namespace warplab::runtime
