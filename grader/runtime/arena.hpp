#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "common/wire/messages.hpp"
#include "grader/device/launch.hpp"

namespace warplab::runtime {

/// Hands out the memory that the program and the worker share. Fresh memory is zero.
class Arena {
 public:
  /// The file belongs to someone else. Its size is all that can be handed out.
  explicit Arena(int file);

  static bool holds(device::Address address) { return address - wire::kArenaBase < wire::kArenaBytes; }

  /// Throws Error if there is no room only because this machine's limits have kept the file small.
  /// The piece starts `into_page` bytes into a page.
  std::optional<device::Address> take(uint64_t size, uint64_t into_page = 0);
  void give_back(device::Address address);

  void read(std::span<std::byte> to, device::Address from) const;
  void write(device::Address to, std::span<const std::byte> from) const;

 private:
  std::optional<uint64_t> first_gap(uint64_t from, uint64_t size) const;

  int file_;
  uint64_t bytes_;
  std::map<uint64_t, uint64_t> taken_;  ///< From each piece's offset to its end.
  uint64_t next_ = 0;
};

}  // namespace warplab::runtime
