#include "grader/course/bytes.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace warplab::course {

Bytes::Bytes(size_t size) {
  if (size == 0) return;
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  memory_ = {static_cast<std::byte*>(memory), Unmap{size}};
  // Both are only advice, and a kernel may refuse either.
  madvise(memory, size, MADV_HUGEPAGE);
  madvise(memory, size, MADV_DONTFORK);
}

Bytes::Bytes(std::span<const std::byte> contents) : Bytes(contents.size()) {
  std::copy(contents.begin(), contents.end(), data());
}

void Bytes::Unmap::operator()(std::byte* memory) const { munmap(memory, size); }

}  // namespace warplab::course
