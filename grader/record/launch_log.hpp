#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "grader/record/launch_record.hpp"

namespace warplab::record {

/// Gathers Launches, keeping one record for launches that are alike.
class LaunchLog {
 public:
  void add(LaunchRecord record);
  size_t size() const { return launches_.size(); }
  /// Leaves the log empty.
  Launches take();

 private:
  Launches launches_;
  std::unordered_map<std::string, std::shared_ptr<const LaunchRecord>> distinct_;
};

}  // namespace warplab::record
