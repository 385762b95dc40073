#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>

#include "common/wire/messages.hpp"

namespace warplab::runtime {

/// Which of a program's launches, copies and memsets CUDA promises to finish before which, as vector clocks.
///
/// Where it simplifies, it assumes more order than there is: host threads count as one, streams beyond kSlots share a
/// slot, and past kMostEvents events, waiting for an unknown one waits for everything.
class StreamOrder {
 public:
  static constexpr size_t kSlots = 64, kMostEvents = 4096;

  /// The `count`th thing that the stream in `slot` was given.
  struct Position {
    size_t slot = 0;
    uint64_t count = 0;
  };

  /// Gives a stream more work.
  Position submit(wire::Stream stream);
  /// Takes in an event or a wait.
  void apply(const wire::Order& order);

  /// Of the work that was last submitted.
  Position last() const { return last_; }
  wire::Stream last_stream() const { return last_stream_; }

  /// Whether `earlier` must finish before the work that was last submitted starts.
  bool precedes_last(Position earlier) const { return streams_[last_.slot][earlier.slot] >= earlier.count; }
  /// Whether the host has waited for it.
  bool finished(Position work) const { return host_[work.slot] >= work.count; }

 private:
  /// For each slot, how much of its work is known to be done.
  using Clock = std::array<uint64_t, kSlots>;

  static size_t slot_of(wire::Stream stream);
  static void join(Clock& clock, const Clock& other);
  Position submit_after(wire::Stream stream, const Clock& awaited);
  const Clock& clock_of_event(uint32_t event) const;

  std::array<Clock, kSlots> streams_{};  ///< The legacy default stream's is the first.
  Clock host_{};                         ///< What the host has waited for.
  Clock blocking_{};                     ///< What the legacy default stream will wait for.
  Clock everything_{};
  std::map<uint32_t, Clock> events_;
  Position last_;
  wire::Stream last_stream_;
};

}  // namespace warplab::runtime
