#include "grader/timing/dram_demand.hpp"

#include <algorithm>

namespace warplab::timing {

DramDemand::DramDemand(const Evidence& evidence, const Spread& spread, double scale, const device::CardSpeeds& card)
    : buffers_(evidence.buffer_bytes.size()), sector_cost_(device::kSectorBytes / card.dram_gigabytes) {
  // A sample of the blocks that run at once has a like share of the cache.
  const auto at_once = [&](uint64_t blocks) { return static_cast<double>(std::min(blocks, spread.wave())); };
  const double room = usable_l2_bytes(card);
  const double efficiency = Dram(card, 0).efficiency();
  const auto all = evidence.lines.simulate(room * at_once(spread.blocks_to_run) / at_once(spread.blocks));
  double touched = 0;
  for (const DramTraffic& traffic : all) touched += traffic.touched_bytes;
  for (size_t id = 0; id < all.size(); ++id) {
    const DramTraffic& traffic = all[id];
    // If the blocks that ran, scaled up, touch more than there is, then the others touch the same lines. They are taken
    // to find those in the cache, and to write the rest of what these left half written.
    const auto size = static_cast<double>(evidence.buffer_bytes[id] + device::kLineBytes);
    const double sharers = scale > 1 ? std::clamp(traffic.touched_bytes * scale / size, 1.0, scale) : 1;
    const double times = scale / sharers, filled = sharers < 1.5 ? times : 0;
    const double reads = (traffic.read_bytes - traffic.fills * device::kSectorBytes) * times;
    const double fills = traffic.fills * device::kSectorBytes * filled;
    double writes = traffic.write_bytes * times;
    if (scale > 1) {
      // How the sample fared in its small cache says little, as its blocks are not a whole wave.
      const double dirty = std::min(size, traffic.dirtied_bytes * scale);
      writes = std::max(0.0, dirty - room * traffic.touched_bytes / touched);
    }
    const double lone_read = std::max(0.0, card.dram_lone_read_ns * efficiency - 2 * sector_cost_);
    const double lone_write = std::max(0.0, card.dram_lone_write_ns * efficiency - 4 * sector_cost_);
    Demand& demand = buffers_[id];
    demand = {traffic.late_sectors * times, traffic.late_sectors > 0 ? traffic.lateness / traffic.late_sectors : 1,
              reads / card.dram_gigabytes + traffic.lone_reads * filled * lone_read,
              (fills + writes + (traffic.idle_fill_bytes + traffic.idle_write_bytes) * filled) / card.dram_gigabytes +
                  traffic.lone_writes * filled * lone_write};
    read_bytes += reads + fills;
    write_bytes += writes;
    cost += demand.read_cost + demand.write_cost;
  }
}

std::vector<L2Outlook> DramDemand::outlooks(const SectorCounts& sectors) const {
  // No sector costs more than this, however few of them the replayed multiprocessor happened to see.
  const double most = 8 * sector_cost_;
  std::vector<L2Outlook> all(buffers_.size());
  for (size_t id = 0; id < all.size(); ++id) {
    const Demand& demand = buffers_[id];
    if (sectors.read.empty()) {
      all[id] = {1, 1, sector_cost_, demand.write_cost > 0 ? sector_cost_ : 0};
      continue;
    }
    const double read = std::max(1.0, sectors.read[id]), written = std::max(1.0, sectors.written[id]);
    // An atomic reads, and yet L1 sends it as a write.
    const double write_cost = demand.write_cost + (sectors.read[id] == 0 ? demand.read_cost : 0);
    const double late_share = std::min(1.0, demand.late_sectors / read);
    all[id] = {late_share, std::max(late_share, demand.lateness), std::min(most, demand.read_cost / read),
               std::min(most, write_cost / written)};
  }
  return all;
}

}  // namespace warplab::timing
