#include "grader/runtime/streams/stream_order.hpp"

#include <algorithm>

namespace warplab::runtime {

size_t StreamOrder::slot_of(wire::Stream stream) {
  return stream.is_legacy() ? 0 : 1 + (stream.number - 1) % (kSlots - 1);
}

void StreamOrder::join(Clock& clock, const Clock& other) {
  for (size_t slot = 0; slot < kSlots; ++slot) clock[slot] = std::max(clock[slot], other[slot]);
}

StreamOrder::Position StreamOrder::submit(wire::Stream stream) {
  last_stream_ = stream;
  return last_ = submit_after(stream, host_);
}

// The legacy default stream and the blocking streams wait for each other, but those do not wait among themselves.
StreamOrder::Position StreamOrder::submit_after(wire::Stream stream, const Clock& awaited) {
  const size_t slot = slot_of(stream);
  const bool blocking = stream.non_blocking == 0;
  Clock& clock = streams_[slot];
  join(clock, awaited);
  if (blocking) join(clock, stream.is_legacy() ? blocking_ : streams_.front());
  everything_[slot] = ++clock[slot];
  if (blocking) join(blocking_, clock);
  return {slot, clock[slot]};
}

// Waiting for an event that was never recorded waits for nothing.
const StreamOrder::Clock& StreamOrder::clock_of_event(uint32_t event) const {
  const auto found = events_.find(event);
  if (found != events_.end()) return found->second;
  return events_.size() == kMostEvents ? everything_ : host_;
}

void StreamOrder::apply(const wire::Order& order) {
  using Step = wire::Order::Step;
  switch (order.step) {
    case Step::pass: submit(order.stream); return;
    case Step::record: {
      const Clock& now = streams_[submit(order.stream).slot];
      if (events_.size() < kMostEvents || events_.contains(order.event)) events_[order.event] = now;
      return;
    }
    case Step::wait:
      submit(order.stream);
      submit_after(order.stream, clock_of_event(order.event));
      return;
    case Step::finish_stream: return join(host_, streams_[submit(order.stream).slot]);
    case Step::finish_event: return join(host_, clock_of_event(order.event));
    case Step::finish_all: return join(host_, everything_);
  }
}

}  // namespace warplab::runtime
