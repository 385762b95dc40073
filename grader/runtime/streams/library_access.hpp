#pragma once

#include <string>

#include "common/wire/messages.hpp"
#include "grader/device/launch_report.hpp"

namespace warplab::runtime {

/// What a library's call did with one operand.
struct LibraryAccess {
  std::string actor;  ///< "a cublasSgemm".
  device::AccessKind kind = device::AccessKind::load;
  device::Address begin = 0;
  uint64_t pitch = 0;
  wire::Rows rows{};
};

}  // namespace warplab::runtime
