#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace warplab::emulator::ops {

/// One byte of a thread's memory, or nothing if there is none at that address.
using ByteReader = std::function<std::optional<std::byte>(uint64_t address)>;

/// The C string at an address, cut at 1 MiB or where memory ends.
std::string read_string(const ByteReader& read, uint64_t address);

struct Printed {
  std::string text;
  int arguments = 0;
};

/// What the device's printf prints. Its arguments lie one after another, each aligned to its own size.
Printed device_printf(const ByteReader& read, uint64_t format_address, uint64_t arguments_address);

}  // namespace warplab::emulator::ops
