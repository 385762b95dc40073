#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include "grader/device/device.hpp"

namespace warplab::device {
struct GpuStatus;
}

namespace warplab::runtime {

/// A process that holds the emulator or a GPU. It is killed when this object goes.
class Worker {
 public:
  enum class Kind : uint8_t { emulator, gpu };

  /// Starts the process and does not wait for it. Throws Error if its program is missing.
  explicit Worker(Kind kind, int gpu_index = 0);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  Kind kind() const;

  /// The reference stays good for the worker's life. A launch that ends in Outcome::fault or Outcome::timeout kills the
  /// process, and the next load() starts another.
  device::Device& device();

  /// How long a launch may take; zero, as at first, is for ever. Overrunning it is Outcome::timeout on a GPU. The
  /// emulator is bounded by work, so there it is a fault of ours, and throws Error.
  void set_deadline(std::chrono::milliseconds deadline);

  /// Of a GPU's worker. Waits for it to start.
  device::GpuStatus gpu_status();

  /// The sparse file behind managed and pinned memory, which the worker has mapped at wire::kSharedBase.
  int shared_memory() const;

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace warplab::runtime
