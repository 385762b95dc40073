#pragma once

#include <cstdint>
#include <string>

#include "grader/device/device.hpp"
#include "grader/report/progress.hpp"

namespace warplab::cli {

/// Says which launch a profiled program has come to, and how long that one will still take.
class LaunchProgress {
 public:
  LaunchProgress(report::Terminal screen, bool suggests_quick);

  void start(const std::string& kernel, uint64_t number);
  void advance(device::Progress blocks);

 private:
  using Clock = report::Progress::Clock;

  void suggest_if_long(Clock::duration still_to_go);

  report::Progress progress_;
  bool suggests_quick_;
  std::string launch_;
  Clock::time_point first_start_ = Clock::now(), start_;
};

}  // namespace warplab::cli
