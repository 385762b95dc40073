#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace warplab::device {

/// What a launch's time goes to. Those before `latency` are units of the card, each with a peak rate.
enum class Bound : uint8_t {
  dram,
  l2,
  l1,  ///< L1 and shared memory are one unit.
  atomics,
  issue,
  fp32,
  fp64,
  integer,
  special,   ///< Sines, roots, reciprocals and conversions.
  constant,  ///< Loads from constant memory.
  tensor,
  latency,  ///< No unit is busy: the warps wait, and are too few to fill the gaps.
  launch,   ///< Starting the launch and its blocks.
};

inline constexpr size_t kUnits = static_cast<size_t>(Bound::latency);

struct BoundName {
  std::string_view id;     ///< As JSON has it.
  std::string_view words;  ///< Follows "bound by".
};

inline constexpr std::array<BoundName, kUnits + 2> kBoundNames = {{
    {"dram", "DRAM"},
    {"l2", "L2"},
    {"l1", "L1 and shared memory"},
    {"atomics", "atomics"},
    {"issue", "instruction issue"},
    {"fp32", "float arithmetic"},
    {"fp64", "double arithmetic"},
    {"integer", "integer arithmetic"},
    {"special", "special functions"},
    {"constant", "constant loads"},
    {"tensor", "the tensor cores"},
    {"latency", "latency"},
    {"launch", "launch overhead"},
}};

constexpr const BoundName& name_of(Bound bound) { return kBoundNames[static_cast<size_t>(bound)]; }

/// What the model expects of one launch that finds the caches empty. Nothing here is a count.
///
/// It is for the whole grid, even if only a sample of blocks ran. If the launch was stopped, every block is taken to
/// do what those that started had done by then, so the whole would take longer.
struct Estimate {
  double time_us = 0;
  double launch_us = 0;  ///< The part of it that an empty kernel takes too.
  Bound bound = Bound::launch;
  std::array<double, kUnits> shares{};  ///< Of each unit's peak over the whole time, from 0 to 1.
  double achieved_occupancy = 0;        ///< From 0 to 1, on a multiprocessor that has blocks.

  double l1_hit_rate = 0;  ///< Of the sectors of global and local loads, from 0 to 1.
  double l2_hit_rate = 0;  ///< Of the sectors that L1 asks for: the share that needs no read of DRAM.
  uint64_t l2_read_sectors = 0, l2_write_sectors = 0;
  uint64_t dram_read_bytes = 0, dram_write_bytes = 0;

  // The roofs of a roofline, and the speed of `cudaMemcpy` between large buffers, counting bytes read and written.
  double peak_fp32_flops = 0, peak_fp64_flops = 0, peak_dram_bytes = 0, copy_bytes = 0;  ///< Each a second.

  double share(Bound unit) const { return shares[static_cast<size_t>(unit)]; }
};

}  // namespace warplab::device
