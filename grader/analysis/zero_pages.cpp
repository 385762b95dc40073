#include "grader/analysis/zero_pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "common/descriptor.hpp"
#include "common/error.hpp"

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

void ZeroPages::expect_updates() {
  constexpr size_t kHugePage = 2 << 20;
  if (size_ >= kSmallestMapping && size_ < kHugePage) std::fill_n(data(), size_, std::byte{0});
}

void ZeroPages::repeat(std::span<const std::byte> pattern) {
  size_t done = 0;
  if (size_ >= kSmallestMapping) {
    const Descriptor file(memfd_create("warplab-pattern", MFD_CLOEXEC));
    if (!file || !write_all(file.get(), {reinterpret_cast<const char*>(pattern.data()), pattern.size()})) {
      throw_system_error("Cannot set up a buffer");
    }
    for (; done + pattern.size() <= size_; done += pattern.size()) {
      if (mmap(data() + done, pattern.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE,
               file.get(), 0) == MAP_FAILED) {
        throw_system_error("Cannot set up a buffer");
      }
    }
  }
  for (; done < size_; done += pattern.size()) {
    std::copy_n(pattern.begin(), std::min(pattern.size(), size_ - done), data() + done);
  }
}

ZeroPages::~ZeroPages() {
  if (size_ < kSmallestMapping) {
    std::free(data_);
  } else {
    munmap(data_, size_);
  }
}

}  // namespace warplab::analysis
