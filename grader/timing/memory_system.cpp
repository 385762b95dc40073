#include "grader/timing/memory_system.hpp"

#include <algorithm>

namespace warplab::timing {
namespace {

using device::AccessKind;
using device::Bound;
using device::Space;

/// How much longer than a plain load one through the texture unit takes, as measured on an H100.
constexpr double kTextureCycles = 50;

/// Waits for a unit, holds it for so long, and returns when that is over.
double queue_at(double& free, double now, double busy) { return free = std::max(free, now) + busy; }

/// A read of a few sectors is limited by the number of requests, and of more by their bytes.
double cost_of_read(int sectors, double sector, double line) { return std::max(sector, line * sectors / 4); }

/// A write sends its address, and then each sector.
double cost_of_write(double sectors, double sector, double line) {
  return sector + (line - sector) * (sectors - 1) / 3;
}

}  // namespace

MemorySystem::MemorySystem(const device::CardSpeeds& card, const Surroundings& surroundings)
    : card_(card),
      surroundings_(surroundings),
      gigahertz_(card.clock_gigahertz),
      l1_(surroundings.l1_bytes),
      dram_(card, surroundings.dram_write_share) {
  sectors.asked = sectors.read = sectors.written = std::vector<double>(surroundings.buffers.size() + 1);
}

size_t MemorySystem::place_of(const Request& request) const {
  return request.space == Space::local ? surroundings_.buffers.size() : request.buffer;
}

uint64_t MemorySystem::tag_of(const Request& request, const LineUse& use, const Sender& sender) {
  return request.space == Space::local ? ~(use.line + 1 + (sender.stack << 20)) : use.line + (sender.salt << 48);
}

double MemorySystem::occupy_l1(double now, double cycles, Load& load) {
  load.of(Bound::l1) += cycles;
  return queue_at(l1_free_, now, cycles);
}

MemorySystem::Served MemorySystem::serve(double now, const Request& request, std::span<const LineUse> lines,
                                         const Sender& sender, Load& load) {
  const double passed = occupy_l1(now, request.passes * card_.wavefront_interval, load);
  if (request.space == Space::shared) return {passed, passed, passed - 1 + card_.shared_latency};
  if (request.kind == AccessKind::load) {
    return {passed, passed, read(passed, request, lines, sender, load) + (request.texel_words != 0) * kTextureCycles};
  }
  const Served served = request.kind == AccessKind::store ? write(passed, request, lines, sender, load)
                                                          : update(passed, request, sender, load);
  // The way to L2 holds only so much. Past that, L1 stands still.
  const double on_the_way = card_.l2_latency_ns * gigahertz_;
  l1_free_ = std::max({l1_free_, std::max({write_port_free_, l2_free_, atomics_free_}) - on_the_way,
                       dram_.takes_more_at(now / gigahertz_) * gigahertz_});
  return served;
}

double MemorySystem::from_dram(double now, double cost, Load& load) {
  load.of(Bound::dram) += cost * gigahertz_;
  return dram_.request(now / gigahertz_, cost) * gigahertz_;
}

double MemorySystem::read(double now, const Request& request, std::span<const LineUse> lines, const Sender& sender,
                          Load& load) {
  const size_t place = place_of(request);
  const L2Outlook outlook = request.space == Space::local ? L2Outlook{} : surroundings_.buffers[place];
  std::array<L1Cache::Line*, 256> missed;
  size_t misses = 0;
  int missed_sectors = 0;
  double done = now - 1 + card_.l1_latency, port = 0, l2 = 0, all_early = 1;
  for (const LineUse& use : lines) {
    L1Cache::Line& line = l1_.find(tag_of(request, use, sender));
    const int wanted = count_of(use.sectors & (request.skips_l1 ? ~0U : ~line.valid));
    sectors.asked[place] += count_of(use.sectors);
    done = std::max(done, line.arrives);
    if (wanted == 0) continue;
    line.valid |= use.sectors;
    missed[misses++] = &line;
    missed_sectors += wanted;
    port += cost_of_read(wanted, card_.port_read_sector_interval, card_.port_read_line_interval);
    l2 += cost_of_read(wanted, card_.l2_read_sector_ns, card_.l2_read_line_ns) * gigahertz_ * sender.multiprocessors;
    all_early *= 1 - outlook.lateness;
  }
  // Loads that must wait for L2, even for what another asked for, come back in the order that they were made.
  const auto in_order = [&](double ready) { return queue_at(returns_free_, ready - request.passes, request.passes); };
  if (misses == 0) return done > now + card_.l1_latency ? in_order(done) : done;

  sectors.read[place] += missed_sectors;
  load.of(Bound::l2) += l2;
  // What arrives is written into L1, which takes a pass for each line's worth.
  const double filling = missed_sectors / 4.0 * card_.wavefront_interval;
  l1_free_ += filling;
  load.of(Bound::l1) += filling;
  const double served =
      std::max(queue_at(read_port_free_, now, port) - card_.port_read_line_interval, queue_at(l2_free_, now, l2) - l2);
  double arrives = served + card_.l2_latency_ns * gigahertz_;
  if (outlook.read_cost > 0) {
    const double fetched = from_dram(now, missed_sectors * outlook.read_cost * sender.multiprocessors, load);
    if ((1 - all_early) * outlook.late_share / outlook.lateness > sender.luck) arrives = std::max(arrives, fetched);
  }
  for (size_t i = 0; i < misses; ++i) missed[i]->arrives = arrives;
  return in_order(std::max(done, arrives));
}

MemorySystem::Served MemorySystem::write(double now, const Request& request, std::span<const LineUse> lines,
                                         const Sender& sender, Load& load) {
  const size_t place = place_of(request);
  int count = 0;
  double port = 0, l2 = 0;
  for (const LineUse& use : lines) {
    l1_.find(tag_of(request, use, sender)).valid |= use.whole;
    const int written = count_of(use.sectors);
    count += written;
    port += cost_of_write(written, card_.port_write_sector_interval, card_.port_write_line_interval);
    l2 +=
        cost_of_write(written, card_.l2_write_sector_ns, card_.l2_write_line_ns) * gigahertz_ * sender.multiprocessors;
  }
  sectors.written[place] += count;
  load.of(Bound::l2) += l2;
  const double left = queue_at(write_port_free_, now, port), arrived = std::max(left, queue_at(l2_free_, now, l2));
  drained_ = std::max(drained_, arrived);
  if (const double cost = request.space == Space::local ? 0 : surroundings_.buffers[place].write_cost; cost > 0) {
    // Only the wait in DRAM's queues holds the launch up.
    const double stored = from_dram(now, count * cost * sender.multiprocessors, load);
    drained_ = std::max(drained_, stored - dram_.latency(0) * gigahertz_);
  }
  return {now, left, arrived + card_.l2_latency_ns * gigahertz_};
}

MemorySystem::Served MemorySystem::update(double now, const Request& request, const Sender& sender, Load& load) {
  const L2Outlook& outlook = surroundings_.buffers[request.buffer];
  const double count = request.queued, each = std::min(4.0, count / std::max<int>(request.lines, request.passes));
  const double card_cycles = gigahertz_ * sender.multiprocessors;
  const double l2 = count / each * cost_of_write(each, card_.atomic_sector_ns, card_.atomic_line_ns) * card_cycles;
  const double hot = count * surroundings_.hot_spot_ns * card_cycles;
  sectors.written[request.buffer] += count;
  load.of(Bound::l2) += l2;
  load.of(Bound::atomics) += std::max(l2, hot);
  const double port =
      count / each * cost_of_write(each, card_.port_write_sector_interval, card_.port_write_line_interval);
  const double left = queue_at(write_port_free_, now, port);
  const double arrived = std::max({left, queue_at(l2_free_, now, l2), queue_at(atomics_free_, now, hot)});
  drained_ = std::max(drained_, arrived);
  if (outlook.write_cost > 0) from_dram(now, count * outlook.write_cost * sender.multiprocessors, load);
  return {now, left, arrived + card_.l2_latency_ns * gigahertz_};
}

}  // namespace warplab::timing
