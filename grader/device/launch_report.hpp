#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/device/counters.hpp"
#include "grader/device/estimate.hpp"
#include "grader/device/launch.hpp"
#include "grader/names/array.hpp"

namespace warplab::device {

/// A place in the user's code. Lines inlined from the toolkit's headers are charged to their caller.
struct SourceLine {
  std::string file;  ///< As the compiler saw it.
  int line = 0;      ///< 0 when unknown.

  bool operator==(const SourceLine&) const = default;
};

enum class Space : uint8_t { global, shared, local, constant };
enum class AccessKind : uint8_t { load, store, atomic };

/// One warp's request, kept for diagnoses and pictures.
struct Sample {
  std::string buffer;   ///< The allocation or variable that the first active lane touched.
  uint32_t active = 0;  ///< A bit for each lane.
  /// Bytes from the buffer's element 0. For an active lane, `(phase + offset) mod 128` is its place in the line, and
  /// that divided by 4 is its bank.
  std::array<int64_t, kWarpSize> offsets{};
  uint32_t phase = 0;
  Dim3 block{0, 0, 0};
  uint32_t warp = 0;
  names::Array array;  ///< The buffer, as the kernel declares it.

  /// The kernel's name for the buffer, if it has one.
  const std::string& name() const { return array.name.empty() ? buffer : array.name; }
};

/// What one global or shared memory instruction did to one buffer, `worst.buffer`, over a launch.
struct Site {
  SourceLine where;
  Space space = Space::global;
  AccessKind kind = AccessKind::load;
  uint32_t width = 0;  ///< Bytes a lane.
  uint64_t requests = 0;
  uint64_t active_lanes = 0;  ///< Summed over the requests, as is all below.
  uint64_t bytes = 0;         ///< Distinct bytes.
  uint64_t sectors = 0, lines = 0, wavefronts = 0;
  uint64_t ideal = 0;          ///< The fewest sectors (global) or wavefronts (shared) that could carry those bytes.
  Sample worst;                ///< The first of the requests furthest above their ideal, the fullest warp among those.
  bool spans_buffers = false;  ///< Only the first lane of each request is sure to be in that buffer.
  bool of_matrices = false;    ///< It is an ldmatrix or an stmatrix, where each active lane stands for a row.

  static constexpr std::array kCounts{&Site::requests, &Site::active_lanes, &Site::bytes, &Site::sectors,
                                      &Site::lines,    &Site::wavefronts,   &Site::ideal};

  /// Adds the counts, and leaves the rest as it is.
  void add(const Site& other, uint64_t times = 1) {
    for (const auto count : kCounts) this->*count += other.*count * times;
  }
};

/// What the instructions of one source line did over a launch.
struct LineCost {
  SourceLine where;
  Counters counters;      ///< Those that no Site has: instructions, flops, branches and local sectors.
  double time_share = 0;  ///< Of the estimated time, from 0 to 1. 0 without an estimate.
};

enum class Hazard : uint8_t {
  out_of_bounds,
  misaligned,
  use_after_free,
  invalid_address,  ///< Null, host memory, or a write to constant memory.
  race,
  same_value_writes,
  missing_wait,  ///< Host code used memory that a card would still be writing.
  uninitialised_shared,
  left_before_barrier,
  inactive_lane,  ///< A shuffle that read from a lane which took no part, or a mask without the calling lane.
  missing_acquire,
  uninitialised_global,
};

constexpr bool is_memory_error(Hazard kind) { return kind <= Hazard::invalid_address; }
constexpr bool is_warning(Hazard kind) { return kind > Hazard::race; }

/// How far apart the two threads of a race are.
enum class Reach : uint8_t { lanes, warps, blocks };

/// The first time that a hazard occurred at a line (for a race, a pair of lines), and how often.
struct Finding {
  Hazard kind = Hazard::race;
  SourceLine where;
  SourceLine other;     ///< For a race, the earlier access.
  std::string message;  ///< Whole sentences, with thread, block and element.
  std::string buffer;
  int64_t offset = 0;  ///< Bytes from the buffer's element 0.
  Dim3 block{0, 0, 0}, thread{0, 0, 0};
  uint64_t count = 1;
  /// Of the repeats of a race, the first with the longest reach is described, as its cure is the cure of all.
  Reach reach = Reach::lanes;
  std::string array, element;  ///< The buffer and the offset in the kernel's words: "tile" and "tile[3][5]".
  Dim3 other_block{0, 0, 0}, other_thread{0, 0, 0};  ///< Of a race's earlier access.

  /// The kernel's name for the buffer, if it has one.
  const std::string& name() const { return array.empty() ? buffer : array; }
};

/// How a launch ended. The emulator skips a bad access, reports it and goes on, so that alone is still `completed`.
enum class Outcome : uint8_t {
  completed,
  assertion,
  trap,  ///< `trap`, a stack overflow or a call through a bad pointer.
  deadlock,
  work_limit,
  output_limit,
  unsupported,  ///< The emulator lacks an instruction: there is no grade.
  fault,        ///< The GPU reported `cuda_error`. Its worker must be replaced.
  timeout,      ///< The GPU did not finish in time. Its worker must be replaced.
};

/// The model of how full the card was. Time is counted in load requests on the watched buffers.
struct Fill {
  uint64_t requests = 0;
  uint64_t duration = 0;
  uint64_t idle_blocks = 0;     ///< Blocks that made no such request.
  std::vector<float> timeline;  ///< Blocks running, averaged over each of 64 equal slices of the duration.
};

/// The distinct sectors of one allocation that a launch touched: the least that can cross between L1 and L2.
struct Footprint {
  std::string buffer;
  uint64_t read_sectors = 0, written_sectors = 0;
  Address first_written = 0, last_written = 0;  ///< The lowest and the highest byte, if any was written.
};

/// A figure from a GPU that varies between runs, shown but never graded.
struct Reading {
  std::string name;  ///< l2_read_sectors, l2_write_sectors or achieved_occupancy.
  double value = 0;
};

struct LaunchReport {
  Outcome outcome = Outcome::completed;
  std::string message;  ///< Why it did not complete, in whole sentences.
  SourceLine where;
  int cuda_error = 0;
  std::string output;                ///< What the kernel printed.
  std::optional<Counters> counters;  ///< Empty means not measured.

  // From the emulator.
  std::vector<Site> sites;
  std::vector<Finding> findings;
  std::vector<Footprint> footprints;
  Fill fill;
  uint64_t blocks_run = 0, work = 0, thread_instructions = 0;
  bool scaled = false;  ///< The counts are those of `blocks_run` blocks, multiplied up to the grid. They are not exact.
  std::vector<LineCost> lines;
  std::optional<Estimate> estimate;  ///< If the launch came with a card's speeds.
  /// The part of `counters` that a GPU's do not see: bulk copies, and texels that count as global memory.
  Counters bulk_copies;
  bool synchronises = false;  ///< The kernel has atomics, fences or volatile accesses.
  /// The order of those could change what it does, so other orders are worth trying.
  bool needs_other_orders = false;
  /// A loop of the kernel polls a flag or tries a lock. How often it goes round on a card is a matter of timing.
  bool polls = false;
  /// In another order than the usual: the lines of such accesses that met at one word, and do not commute.
  std::vector<SourceLine> contended;

  // From a GPU.
  std::vector<Reading> readings;
};

}  // namespace warplab::device
