#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grader/device/launch.hpp"

namespace warplab::device {

/// The descriptors by which a Remote and its worker reach each other.
struct Ends {
  int socket = -1;     ///< A stream.
  int transfers = -1;  ///< The file of their TransferBuffer.
};

/// Where a worker's process finds its own.
inline constexpr Ends kWorkerEnds{.socket = 3, .transfers = 5};
/// With Setup::arena_size, the memfd that holds managed and pinned memory.
inline constexpr int kArenaDescriptor = 4;

/// The first message to a worker. An emulator needs only the arena.
struct Setup {
  /// If the size is not 0, the worker maps that much of kArenaDescriptor here, as the program does.
  Address arena_address = 0;
  uint64_t arena_size = 0;

  uint32_t gpu = 0;            ///< Among those that CUDA_VISIBLE_DEVICES leaves.
  bool want_counters = true;   ///< False starts faster, and does not wait for other profilers.
  std::string toolkit;         ///< The folder above nvcc's `bin`, where CUPTI is looked for first.
  uint32_t toolkit_major = 0;  ///< 13 for nvcc 13.0. A driver for an earlier major version cannot load its code.
  /// One client profiles a GPU at a time, so a worker with counters holds a lock for life. It waits this long for it.
  uint32_t patience_seconds = 300;
};

/// Why a GPU, or only its counters, cannot be used.
enum class Obstacle : uint8_t {
  none,
  no_driver,
  no_gpu,
  driver_failed,
  // From here on kernels run, but are not counted.
  not_wanted,
  no_cupti,
  no_permission,
  busy,
  unsupported,
  wrong_counts,  ///< A kernel whose counts are known gave others.
};

/// A worker's answer to Setup.
struct Hello {
  Obstacle obstacle = Obstacle::none;
  std::string reason;  ///< One line, lower case, no full stop: "no NVIDIA driver is installed".
  std::string fix;     ///< Whole sentences; may be empty.

  // The rest describes a GPU that runs kernels.
  std::string name, uuid;
  uint32_t arch = 0;            ///< 90 for sm_90.
  uint32_t driver_version = 0;  ///< 13000 for CUDA 13.0.
  uint32_t gpus = 0;            ///< How many are visible.
  uint32_t multiprocessors = 0;
  uint64_t memory_bytes = 0;
  std::vector<int32_t> attributes;  ///< Indexed by cudaDeviceAttr; 0 for one that the driver does not know.

  bool runs_kernels() const { return obstacle == Obstacle::none || obstacle >= Obstacle::not_wanted; }
  bool reads_counters() const { return obstacle == Obstacle::none; }
};

}  // namespace warplab::device
