#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace warplab::device {

/// The exact counts. docs/counters.md defines each.
enum class Counter : uint8_t {
  global_load_requests,
  global_load_sectors,
  global_load_bytes,
  global_store_requests,
  global_store_sectors,
  global_store_bytes,
  global_atomic_requests,
  global_atomic_sectors,
  global_lines,
  shared_load_wavefronts,
  shared_store_wavefronts,
  // Only the emulator counts from here on.
  global_load_lines,
  global_store_lines,
  shared_load_requests,
  shared_store_requests,
  shared_atomic_requests,
  shared_atomic_wavefronts,
};

inline constexpr std::array<std::string_view, 17> kCounterNames = {
    "global_load_requests",   "global_load_sectors",     "global_load_bytes",
    "global_store_requests",  "global_store_sectors",    "global_store_bytes",
    "global_atomic_requests", "global_atomic_sectors",   "global_lines",
    "shared_load_wavefronts", "shared_store_wavefronts", "global_load_lines",
    "global_store_lines",     "shared_load_requests",    "shared_store_requests",
    "shared_atomic_requests", "shared_atomic_wavefronts"};

/// How many of the counters, from the first, a GPU measures.
inline constexpr size_t kHardwareCounters = 11;

struct Counters {
  std::array<uint64_t, kCounterNames.size()> values{};

  uint64_t& operator[](Counter counter) { return values[static_cast<size_t>(counter)]; }
  uint64_t operator[](Counter counter) const { return values[static_cast<size_t>(counter)]; }
  Counters& operator+=(const Counters& other) {
    for (size_t i = 0; i < values.size(); ++i) values[i] += other.values[i];
    return *this;
  }
  bool operator==(const Counters&) const = default;
};

}  // namespace warplab::device
