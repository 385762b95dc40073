#pragma once

#include <stdexcept>

namespace warplab {

/// Why there is no grade: wrong usage, a missing tool or a fault of ours. The message is for the user, and says what
/// to do next. A student's mistake is never an exception.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace warplab
