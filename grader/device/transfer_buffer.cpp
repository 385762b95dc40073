#include "grader/device/transfer_buffer.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include "common/error.hpp"

namespace warplab::device {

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
