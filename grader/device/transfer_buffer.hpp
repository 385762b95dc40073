#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "common/descriptor.hpp"

namespace warplab::device {

/// Memory that a Remote shares with its worker. Uploads and downloads pass through it a piece at a time, which is
/// several times as fast as through their socket.
class TransferBuffer {
 public:
  /// A file for both ends to map.
  static Descriptor make_file();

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
