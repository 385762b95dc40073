#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/cards/occupancy.hpp"
#include "grader/device/launch_report.hpp"

namespace warplab::record {

/// A kernel that the program defines.
struct KernelInfo {
  std::string name;  ///< Demangled, as CUDA C++ spells it: "copy(const float*, float*)".
  std::string mangled;
  device::SourceLine where;
  cards::Resources resources;

  /// Without the parameters: "copy", "tile<32>".
  std::string short_name() const;
};

/// KernelInfo::name for a mangled name.
std::string kernel_name(const std::string& mangled);

/// One launch that ran.
struct LaunchRecord {
  KernelInfo kernel;
  device::Dim3 grid, block;
  uint32_t dynamic_shared_bytes = 0;
  cards::Occupancy occupancy;
  /// How it ended and all detail. `report.counters` is only ever the emulator's, and `report.output` is left empty.
  device::LaunchReport report;
  /// What a GPU counted, plus the emulator's count of bulk copies; only the counters that device::gpu_measures mean
  /// anything.
  std::optional<device::Counters> hardware;

  /// The counts that decide: the GPU's where it measured them, else the emulator's. Empty if nobody counted.
  std::optional<device::Counters> counters() const;
  /// Only `report.blocks_run` of the blocks ran, on request. Unless `report.scaled`, the counts are theirs alone.
  bool sampled = false;
  uint64_t warps_in_block() const { return (block.volume() + device::kWarpSize - 1) / device::kWarpSize; }
  /// How many blocks the counts stand for.
  uint64_t blocks_counted() const { return report.scaled ? grid.volume() : report.blocks_run; }
  /// The grid's blocks for each one of those.
  double scale() const {
    return sampled && blocks_counted() > 0 ? static_cast<double>(grid.volume()) / blocks_counted() : 1;
  }
};

/// One entry for each launch, in order. Launches that are alike in every count and estimate point to one record, which
/// has the examples and readings of the first, so that a long run takes little memory.
using Launches = std::vector<std::shared_ptr<const LaunchRecord>>;

struct FoldedLaunch {
  const LaunchRecord* record = nullptr;
  size_t first = 0;  ///< Its first index in the Launches.
  uint64_t times = 0;
};

/// The distinct records, in order of first launch.
std::vector<FoldedLaunch> fold(const Launches& launches);

/// The emulator's records with a GPU's counts and readings added. Empty unless both runs made the same launches.
std::optional<Launches> merge_hardware(const Launches& emulated, const Launches& measured);

/// A launch that CUDA refuses, so that no thread ran. Repeats are folded.
struct InvalidLaunch {
  KernelInfo kernel;
  device::Dim3 grid, block;
  std::string error;     ///< "cudaErrorInvalidValue".
  std::string message;   ///< Whole sentences: the launch, the rule that it broke, and whether the code checked.
  bool checked = false;  ///< The program fetched the error.
  uint64_t count = 1;
};

}  // namespace warplab::record
