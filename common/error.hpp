#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>

namespace warplab {

/// Why there is no grade: wrong usage, a missing tool or a fault of ours. The message is for the user, and says what
/// to do next. A student's mistake is never an exception.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws an Error that reads "`what`: No such file or directory".
[[noreturn]] void throw_system_error(const std::string& what, int code = errno);

}  // namespace warplab
