#include "grader/gpu/captured_stream.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>

#include "common/error.hpp"

namespace warplab::gpu {

CapturedStream::CapturedStream(std::FILE* stream)
    : stream_(stream), original_(dup(fileno(stream))), file_(memfd_create("kernel-output", MFD_CLOEXEC)) {
  std::fflush(stream_);
  if (!original_ || !file_ || dup2(file_.get(), fileno(stream_)) < 0) {
    throw Error("The GPU worker could not capture a kernel's output.");
  }
}

CapturedStream::~CapturedStream() {
  std::fflush(stream_);
  dup2(original_.get(), fileno(stream_));
}

std::string CapturedStream::text() const {
  std::fflush(stream_);
  std::string text;
  std::array<char, 16384> piece;
  for (ssize_t got = 0; (got = pread(file_.get(), piece.data(), piece.size(), text.size())) > 0;) {
    text.append(piece.data(), got);
  }
  return text;
}

}  // namespace warplab::gpu
