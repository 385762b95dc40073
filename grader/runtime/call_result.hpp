#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "grader/record/run.hpp"

namespace warplab::runtime {

/// What one call of a lab's function may use.
struct Limits {
  /// Processor time, for all calls of a session together. Waiting for nothing ends after twice as long.
  std::chrono::milliseconds host_time{5'000};
  uint64_t host_memory = uint64_t{1} << 30;    ///< Of the whole process.
  uint64_t device_memory = uint64_t{1} << 30;  ///< At once, besides the lab's buffers.
  uint64_t launches = 100'000;
  uint64_t runtime_calls = 110'000;
  uint64_t transfer = uint64_t{4} << 30;  ///< Bytes allocated, uploaded and set, together.
  uint64_t output = uint64_t{1} << 20;    ///< Bytes printed by the host and by kernels.
};

/// The bytes that host code may copy out of device memory in one call of a lab's function.
struct CopyAllowance {
  uint64_t to_host = 0, on_device = 0;
};

/// A call's buffers in host memory, as one block. The call's changes are written back to it.
struct HostBlock {
  std::span<std::byte> bytes;
  uint64_t result_offset = 0;  ///< Where the returned value goes.
  uint32_t arguments = 0;      ///< A bit for each argument that is an offset into the block.
};

/// How a call ended. After anything but `returned`, the session is over.
enum class Ending : uint8_t {
  returned,
  kernel_failed,   ///< An assertion, a trap, a deadlock or a fault on the GPU: see the last launch.
  limit,           ///< The message names it.
  device_pointer,  ///< Host code dereferenced a device pointer.
  crashed,         ///< Host code, in any other way; also a forbidden system call or a forged message.
  exited,          ///< Host code called exit().
  unsupported,     ///< An instruction or a runtime call that we lack: there is no grade.
};

/// A runtime call that failed or that the labs forbid. Either fails `correct`. Repeats are folded.
struct Violation {
  enum class Kind : uint8_t {
    device_read,    ///< A copy from device memory, beyond the CopyAllowance.
    mapped_memory,  ///< Managed memory, or host memory mapped for kernels.
    freed_buffer,   ///< A free or a reset of the lab's own buffers, which are kept. In a profile, any failed free.
    out_of_bounds,  ///< An upload or a memset that is not inside one allocation. It is not carried out.
    bad_argument,   ///< A copy or a memset that CUDA turns down for another reason.
    bad_capture,    ///< A call that spoilt a stream's capture into a graph.
  };
  Kind kind = Kind::device_read;
  std::string message;  ///< Whole sentences.
  uint64_t count = 1;
};

/// A run, and how its host code fared.
struct CallResult : record::Run {
  Ending ending = Ending::returned;
  std::string message;       ///< Unless it returned: what happened, in whole sentences for the student.
  device::SourceLine where;  ///< For a kernel's failure, where known.
  std::vector<Violation> violations;
  std::string output;      ///< What host and kernels printed. The student's text: escape it.
  bool read_back = false;  ///< It copied from the device to the host after a launch, so it may have seen results.
};

}  // namespace warplab::runtime
