#pragma once

#include <cstdint>
#include <map>

#include "grader/timing/evidence.hpp"
#include "grader/timing/memory_system.hpp"

namespace warplab::timing {

/// What a whole launch asks of DRAM.
class DramDemand {
 public:
  /// `scale` is the blocks of the grid for each that ran.
  DramDemand(const Evidence& evidence, const Spread& spread, double scale, const device::CardSpeeds& card);

  /// Deals it out over the sectors that L1 sends to L2 on the whole card. With none given, every read goes to DRAM.
  std::vector<L2Outlook> outlooks(const SectorCounts& sectors) const;

  double read_bytes = 0, write_bytes = 0;
  double cost = 0;  ///< Nanoseconds at the nominal rate. Scattered bytes cost more than their size.

  double write_share() const { return write_bytes / std::max(1.0, read_bytes + write_bytes); }

 private:
  struct Demand {
    double late_sectors = 0, lateness = 1, read_cost = 0, write_cost = 0;
  };

  std::vector<Demand> buffers_;
  double sector_cost_;
};

}  // namespace warplab::timing
