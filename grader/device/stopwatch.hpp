#pragma once

#include <cstdint>

namespace warplab::device {

/// Medians of runs that were interleaved, so that both saw the same clocks.
struct Timing {
  double work_seconds = 0, copy_seconds = 0;
  uint32_t launches = 0;  ///< In one run of the work.
  uint32_t repeats = 0;
};

/// What a Device can do besides, if it is a real GPU.
class Stopwatch {
 public:
  virtual ~Stopwatch() = default;

  /// From now on launches and `set`s are remembered as well as run, and released memory is kept.
  virtual void start_recording() = 0;
  virtual void stop_recording() = 0;

  /// Replays the recording many times, in turn with a device-to-device copy that reads and writes `copy_bytes` each.
  /// The buffers then hold what so many runs leave, so check results first.
  virtual Timing time_recording(uint64_t copy_bytes) = 0;
};

}  // namespace warplab::device
