#pragma once

#include <functional>
#include <memory>

#include "grader/device/device.hpp"
#include "grader/device/worker_setup.hpp"

namespace warplab::device {

struct Started {
  std::unique_ptr<Device> device;  ///< Null if the hello says that no kernel can run.
  Hello hello;
};

/// A worker's whole life: answers a Remote until it hangs up, and returns the exit status.
int serve(const std::function<Started(const Setup&)>& start, Ends ends = kWorkerEnds);

/// The same for a device that needs no set-up and always works.
int serve(const std::function<std::unique_ptr<Device>()>& make, Ends ends = kWorkerEnds);

}  // namespace warplab::device
