#pragma once

#include <cstdio>
#include <string>

#include "common/descriptor.hpp"

namespace warplab::gpu {

/// Collects what is written to stdout or stderr while it lives. The driver prints a kernel's printf and failed
/// assertions there.
class CapturedStream {
 public:
  explicit CapturedStream(std::FILE* stream);
  CapturedStream(const CapturedStream&) = delete;
  CapturedStream& operator=(const CapturedStream&) = delete;
  ~CapturedStream();

  std::string text() const;

 private:
  std::FILE* stream_;
  Descriptor original_, file_;
};

}  // namespace warplab::gpu
