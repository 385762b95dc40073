#include "grader/analysis/zero_pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace warplab::analysis {
namespace {

// Small pieces come from the heap, as a process may hold only so many mappings.
constexpr size_t kSmallestMapping = 256 << 10;

}  // namespace

ZeroPages::ZeroPages(size_t size) : size_(size) {
  if (size < kSmallestMapping) {
    data_ = std::calloc(std::max<size_t>(size, 1), 1);
    if (data_ == nullptr) throw std::bad_alloc();
    return;
  }
  data_ = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (data_ == MAP_FAILED) throw std::bad_alloc();
  // Faulting in small pages costs more than emulating the kernel that fills them.
  madvise(data_, size, MADV_HUGEPAGE);
}

ZeroPages::~ZeroPages() {
  if (size_ < kSmallestMapping) {
    std::free(data_);
  } else {
    munmap(data_, size_);
  }
}

}  // namespace warplab::analysis
