#pragma once

#include <cuda.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace warplab::gpu {

/// Reads the hardware counters of one launch at a time.
class Profiler {
 public:
  virtual ~Profiler() = default;

  /// Calls `launch` exactly once; it starts one kernel and waits for it. Returns a value for each of metric_names().
  /// Throws Unavailable if the counters could not be read, perhaps before the call.
  virtual std::vector<double> measure(const std::function<void()>& launch) = 0;

  /// How many times a measured kernel runs. Memory is put back in between, but it prints each time.
  virtual size_t passes() const = 0;
};

/// Throws Unavailable.
std::unique_ptr<Profiler> open_profiler(CUcontext context, uint32_t gpu, const std::string& toolkit);

}  // namespace warplab::gpu
