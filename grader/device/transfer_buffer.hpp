#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace warplab::device {

/// Memory that a Remote shares with its worker. Uploads and downloads pass through it a piece at a time, as a
/// socket would allocate and clear pages for every byte.
class TransferBuffer {
 public:
  /// Maps the whole of a file that the other end maps too.
  explicit TransferBuffer(int file);
  TransferBuffer(const TransferBuffer&) = delete;
  TransferBuffer& operator=(const TransferBuffer&) = delete;
  ~TransferBuffer();

  /// Its first `most` bytes, or all that it has.
  std::span<std::byte> piece(size_t most) const { return bytes_.first(std::min(most, bytes_.size())); }

 private:
  std::span<std::byte> bytes_;
};

}  // namespace warplab::device
