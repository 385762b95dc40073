#include "grader/device/transfer_buffer.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "common/error.hpp"

namespace warplab::device {

Descriptor TransferBuffer::make_file() {
  constexpr rlim_t kStaysInCache = 1 << 20;
  rlimit largest_file{};
  getrlimit(RLIMIT_FSIZE, &largest_file);
  if (largest_file.rlim_cur == 0) throw Error("this machine's limit on the size of a file (ulimit -f) is 0.");
  Descriptor file(memfd_create("warplab-transfers", MFD_CLOEXEC));
  if (!file || ftruncate(file.get(), static_cast<off_t>(std::min(kStaysInCache, largest_file.rlim_cur))) != 0)
    throw_system_error("Cannot set up memory for the device worker");
  return file;
}

TransferBuffer::TransferBuffer(int file) {
  struct stat status {};
  fstat(file, &status);
  const auto size = static_cast<size_t>(status.st_size);
  void* const first = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (first == MAP_FAILED) throw_system_error("Cannot share memory with the device worker");
  bytes_ = {static_cast<std::byte*>(first), size};
}

TransferBuffer::~TransferBuffer() { munmap(bytes_.data(), bytes_.size()); }

}  // namespace warplab::device
