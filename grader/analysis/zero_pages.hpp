#pragma once

#include <cstddef>
#include <span>
#include <utility>

namespace warplab::analysis {

/// Memory that reads as zero, of which a large piece takes up room only where it is touched.
class ZeroPages {
 public:
  ZeroPages() = default;
  /// Throws std::bad_alloc.
  explicit ZeroPages(size_t size);
  ZeroPages(ZeroPages&& other) noexcept { *this = std::move(other); }
  ZeroPages& operator=(ZeroPages&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~ZeroPages();

  /// For memory that will be read and then written. Each page would first be the system's page of zeros, and to
  /// replace that interrupts every other core. Large pieces are left alone, as they have few pages, and huge ones.
  void expect_updates();

  /// Makes it read as `pattern`, a whole number of pages, over and over. It still takes room only where it is written.
  void repeat(std::span<const std::byte> pattern);

  template <class T = std::byte>
  T* data() const {
    return static_cast<T*>(data_);
  }
  size_t size() const { return size_; }
  explicit operator bool() const { return data_ != nullptr; }

 private:
  void* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace warplab::analysis
