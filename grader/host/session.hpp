#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "grader/backend/worker.hpp"
#include "grader/cards/card.hpp"
#include "grader/device/device.hpp"
#include "grader/host/program.hpp"
#include "grader/runtime/call_result.hpp"

namespace warplab::host {

/// One argument of a lab's function: a number, or the device address of a buffer's element 0.
struct Argument {
  uint64_t bits = 0;

  template <class T>
  static Argument of(T value) {
    static_assert(sizeof(T) <= sizeof(bits));
    Argument argument;
    std::memcpy(&argument.bits, &value, sizeof(T));
    return argument;
  }
};

struct CallOptions {
  uint64_t work_limit = UINT64_MAX;  ///< For all its launches together; see device::Launch.
  uint64_t work_of_launch = 0;       ///< What each launch takes of that, besides its kernel's work.
  bool read_counters = true;         ///< On a GPU, for the first kMeasuredLaunches launches.
  device::Order order;
  bool estimate = false;  ///< Its time.
  bool find_races = true;
  uint64_t sampled_blocks = 0;  ///< See device::Launch.
  runtime::CopyAllowance copies;
  runtime::HostBlock host_block;
};

inline constexpr size_t kMeasuredLaunches = 256;

/// A student's program, confined, whose lab function is called again and again against one device.
///
/// Whatever the program does comes back as a value. Error is thrown only for faults of ours, such as a dead worker.
class Session {
 public:
  /// Loads the code afresh with Image::poison, and starts the program. Both arguments must outlive the session; the
  /// worker can serve another session afterwards.
  Session(const Program& program, backend::Worker& worker, const cards::Card& card, const runtime::Limits& limits = {});
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Every kernel that the file defines.
  const std::vector<record::KernelInfo>& kernels() const;

  /// Allocates one of the lab's buffers, which the program may use but not free. Returns its first byte. Fill it and
  /// read it back through device().
  device::Address add_buffer(const device::Allocation& buffer);
  /// Frees the lab's buffers. What the program allocated stays, as it may be kept for the next call.
  void release_buffers();
  device::Device& device();

  /// Calls the lab's function. Static constructors count towards the first call. Once over(), repeats the ending.
  runtime::CallResult call(std::span<const Argument> arguments, const CallOptions& options = {});
  bool over() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warplab::host
