#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace warplab::runtime {

/// The program's end of the wire.
class Peer {
 public:
  virtual ~Peer() = default;

  /// Each moves all of the bytes, or is false because the program has gone.
  virtual bool read(std::span<std::byte> bytes) = 0;
  virtual bool write(std::span<const std::byte> bytes) = 0;

  /// Adds to the program's output without letting the program see it.
  virtual void print(std::string_view text) = 0;
};

}  // namespace warplab::runtime
