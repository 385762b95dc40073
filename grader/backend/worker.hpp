#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>

#include "grader/device/device.hpp"
#include "grader/device/stopwatch.hpp"
#include "grader/device/worker_setup.hpp"

namespace warplab::backend {

/// The quickest build of the emulator that this processor can run.
std::filesystem::path emulator_program();

/// A process that holds the emulator or a GPU. It is killed when this object goes.
class Worker {
 public:
  enum class Kind : uint8_t { emulator, gpu };

  /// Starts the process and does not wait for it. Throws Error if its program is missing.
  explicit Worker(Kind kind, int gpu_index = 0, bool want_counters = true);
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

  /// Waits for the process to start.
  const device::Hello& hello();
  /// Of a GPU's worker. Good until the next load().
  device::Stopwatch& stopwatch();

  /// The sparse file behind managed and pinned memory, which the worker maps at wire::kArenaBase.
  int arena() const;

 private:
  class Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace warplab::backend
