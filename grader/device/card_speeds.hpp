#pragma once

#include <array>
#include <cstdint>

namespace warplab::device {

/// The loads at which DRAM's latency is known. A load is the bytes in flight, as the nanoseconds that DRAM takes to
/// move them at its nominal rate.
inline constexpr std::array<double, 9> kDramLoads = {8, 16, 32, 64, 128, 256, 512, 1024, 2048};

/// All that the time model knows of a card.
struct CardSpeeds {
#define SPEED(name, scale) double name = 0;
#include "grader/device/card_speeds.def"
#undef SPEED
  /// From a load's issue to its result, at each of kDramLoads: with reads alone, and with as many writes beside them.
  std::array<double, kDramLoads.size()> dram_read_ns{}, dram_copy_ns{};

  // From the card's sizes.
  double dram_gigabytes = 0;  ///< A second: the memory clock times the width of the bus.
  uint32_t l2_bytes = 0;
  uint32_t l1_bytes = 0;  ///< Shared memory is taken from it.
  uint32_t reserved_shared = 0;
  uint32_t warps_per_multiprocessor = 0;

  bool operator==(const CardSpeeds&) const = default;
};

}  // namespace warplab::device
