#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace warplab::course {

/// Memory for a case's buffer, zero at first.
///
/// Not a vector, whose page faults, clearing and copying at every fork took a third of a check's time.
class Bytes {
 public:
  Bytes() = default;
  /// Throws std::bad_alloc.
  explicit Bytes(size_t size);
  explicit Bytes(std::span<const std::byte> contents);

  std::byte* data() const { return memory_.get(); }
  size_t size() const { return memory_ ? memory_.get_deleter().size : 0; }
  bool empty() const { return size() == 0; }
  operator std::span<const std::byte>() const { return {data(), size()}; }
  std::span<std::byte> writable() { return {data(), size()}; }

 private:
  struct Unmap {
    size_t size;
    void operator()(std::byte* memory) const;
  };
  std::unique_ptr<std::byte, Unmap> memory_{nullptr, Unmap{0}};
};

}  // namespace warplab::course
