#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "grader/device/card_speeds.hpp"
#include "grader/device/estimate.hpp"
#include "grader/timing/dram.hpp"
#include "grader/timing/l1_cache.hpp"
#include "grader/timing/trace.hpp"

namespace warplab::timing {

/// Cycles of each unit of the card and, last, cycles that warps waited.
struct Load : std::array<double, device::kUnits + 1> {
  Load() : array{} {}
  double& of(device::Bound unit) { return (*this)[static_cast<size_t>(unit)]; }
  double of(device::Bound unit) const { return (*this)[static_cast<size_t>(unit)]; }
};

/// How a buffer fares in L2, for each sector that L1 sends there.
struct L2Outlook {
  double late_share = 0;                 ///< Of reads: those that wait for DRAM.
  double lateness = 1;                   ///< The same, during the times that any does.
  double read_cost = 0, write_cost = 0;  ///< To DRAM, as Dram::request takes it.
};

/// What the rest of the card does, as far as one multiprocessor feels it.
struct Surroundings {
  std::vector<L2Outlook> buffers;  ///< By id.
  double dram_write_share = 0;
  double hot_spot_ns = 0;  ///< What each sector of an atomic adds to the wait at the busiest place.
  uint64_t l1_bytes = 0;   ///< What shared memory leaves.
};

/// Sectors between L1 and L2. The last entry of each list is for local memory, and the rest are by buffer.
struct SectorCounts {
  std::vector<double> asked, read, written;
};

/// Everything that a warp's memory instruction passes: L1, the port to L2, L2 and DRAM. Each is a queue. The ones that
/// the card shares are charged for as many multiprocessors as do the same. Times are in cycles.
class MemorySystem {
 public:
  struct Sender {
    double multiprocessors = 1;
    uint64_t stack = 0;  ///< Tells warps' local memory apart.
    uint64_t salt = 0;   ///< Tells the lines of a trace that is played again from those of its first playing.
    double luck = 0;     ///< From 0 to 1: a read waits for DRAM if that is likelier than this.
  };

  struct Served {
    double passed = 0;  ///< When it has gone through L1.
    double left = 0;    ///< When it has left the multiprocessor.
    double done = 0;    ///< When its result is there or, for a store, when it has taken effect.
  };

  MemorySystem(const device::CardSpeeds& card, const Surroundings& surroundings);

  Served serve(double now, const Request& request, std::span<const LineUse> lines, const Sender& sender, Load& load);
  /// Takes so many cycles of L1, and returns when they are over.
  double occupy_l1(double now, double cycles, Load& load);

  /// When the last store has arrived.
  double drained_at() const { return drained_; }

  SectorCounts sectors;

 private:
  double read(double now, const Request& request, std::span<const LineUse> lines, const Sender& sender, Load& load);
  Served write(double now, const Request& request, std::span<const LineUse> lines, const Sender& sender, Load& load);
  Served update(double now, const Request& request, const Sender& sender, Load& load);
  double from_dram(double now, double cost, Load& load);
  size_t place_of(const Request& request) const;
  static uint64_t tag_of(const Request& request, const LineUse& use, const Sender& sender);

  const device::CardSpeeds& card_;
  const Surroundings& surroundings_;
  const double gigahertz_;
  L1Cache l1_;
  Dram dram_;
  double returns_free_ = 0;
  double l1_free_ = 0, read_port_free_ = 0, write_port_free_ = 0, l2_free_ = 0, atomics_free_ = 0, drained_ = 0;
};

}  // namespace warplab::timing
