#pragma once

#include <string>
#include <vector>

#include "common/files.hpp"

namespace warplab::toolchain {

/// Trusted C++20 that is compiled at run time: a lab's cases, its entry, code that depends on the user's toolkit.
struct HostCode {
  enum class Output { object, shared_library };

  /// The file to compile or, if there is `text`, the name to give that in messages.
  fs::path file;
  std::string text;
  Output output = Output::object;
  std::vector<fs::path> include_directories;
  /// Whether it includes the CUDA toolkit's headers.
  bool uses_cuda_headers = false;
  /// After our own (-std=c++20 -O2 -fPIC), so they win.
  std::vector<std::string> flags;
};

/// Compiles with the host compiler, unconfined. Cached like `compile`, by the content of the file and of the headers
/// that it includes. Throws an Error with the compiler's messages if it fails.
fs::path compile_host_code(const HostCode& code);

}  // namespace warplab::toolchain
