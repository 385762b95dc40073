#include "grader/runtime/event_clock.hpp"

#include <cmath>

#include "grader/cards/speeds.hpp"

namespace warplab::runtime {
namespace {

// The link to the host belongs to the machine and not to the card. This is about what PCIe 4.0 x16 carries.
constexpr double kHostBytesPerMicrosecond = 25'000;
constexpr double kStartUs = 2;
constexpr uint64_t kEventNanoseconds = 1000;

}  // namespace

void EventClock::pass(double time_us) { now_ += std::llround(time_us * 1000); }

void EventClock::moved_on_device(uint64_t bytes, const cards::Card& card) {
  const double time_us = kStartUs + static_cast<double>(bytes) / (1e3 * cards::speeds_of(card).copy_gigabytes);
  transfer_us_ += time_us;
  pass(time_us);
}

void EventClock::moved_with_host(uint64_t bytes) {
  pass(kStartUs + static_cast<double>(bytes) / kHostBytesPerMicrosecond);
}

uint64_t EventClock::record_event() {
  if (now_ == last_event_) now_ += kEventNanoseconds;
  return last_event_ = now_;
}

}  // namespace warplab::runtime
