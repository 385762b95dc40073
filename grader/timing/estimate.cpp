#include "grader/timing/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "grader/timing/dram_demand.hpp"
#include "grader/timing/replay.hpp"
#include "grader/timing/units.hpp"

namespace warplab::timing {
namespace {

using device::Bound;

// Replaying an instruction costs a few times what emulating it does, so only a share of a launch's is replayed.
constexpr double kReplayedShare = 1.0 / 16, kFewestReplayed = 60'000, kMostReplayed = 1'200'000;
/// A unit that is busy for this share of the time is what bounds it.
constexpr double kBusy = 0.6;

double sum_of(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// Calls `change(figure, from, to)` for each figure of a Progress, with the same figure of two others.
template <class Change>
void for_each_figure(Progress& own, const Progress& from, const Progress& to, Change change) {
  for (const auto figure : {&Progress::cycles, &Progress::instructions, &Progress::warp_cycles}) {
    change(own.*figure, from.*figure, to.*figure);
  }
  for (size_t i = 0; i < own.load.size(); ++i) change(own.load[i], from.load[i], to.load[i]);
  for (const auto list : {&SectorCounts::asked, &SectorCounts::read, &SectorCounts::written}) {
    for (size_t i = 0; i < (own.sectors.*list).size(); ++i) {
      change((own.sectors.*list)[i], (from.sectors.*list)[i], (to.sectors.*list)[i]);
    }
  }
}

class Estimator {
 public:
  Estimator(const Evidence& evidence, const Spread& spread, const Steps& steps, const device::CardSpeeds& card,
            uint64_t shared_bytes)
      : evidence_(evidence),
        spread_(spread),
        steps_(steps),
        card_(card),
        scale_(static_cast<double>(spread.blocks) / static_cast<double>(spread.blocks_to_run)),
        dram_(evidence, spread, scale_, card) {
    // Shared memory is carved out of L1 in steps.
    constexpr uint64_t kStep = 32 << 10;
    const uint64_t shared = (shared_bytes + card.reserved_shared) * spread.resident;
    const uint64_t carved = shared <= kStep / 2 ? shared : (shared + kStep - 1) / kStep * kStep;
    surroundings_ = {.buffers = dram_.outlooks({}),
                     .dram_write_share = dram_.write_share(),
                     .hot_spot_ns = evidence.hot_spots.nanoseconds(card) / std::max(1.0, evidence.atomic_sectors),
                     .l1_bytes = card.l1_bytes - std::min<uint64_t>(carved, card.l1_bytes - kStep / 2)};
  }

  Estimated run() {
    if (evidence_.traces.empty()) return {finish(0, {})};
    write_scripts();
    // How often L2 misses depends on how much L1 lets through, which only a replay shows.
    Progress whole = replay_whole();
    const std::vector<L2Outlook> outlooks = dram_.outlooks(on_whole_card(whole));
    if (differs(outlooks, whole.sectors)) {
      surroundings_.buffers = outlooks;
      whole = replay_whole();
    }
    Estimated estimated{finish(std::max(whole.cycles, slowest_block(whole.cycles)), whole)};
    estimated.step_shares = step_shares(estimated.estimate);
    for (double& share : estimated.step_shares) share *= 1 - waiting_share_;
    estimated.waiting_share = waiting_share_;
    return estimated;
  }

 private:
  /// Chooses how many waves to play and, if even one is too long, how much of each warp.
  void write_scripts() {
    double traced = 0;
    for (const BlockTrace& block : evidence_.traces) {
      for (const WarpTrace& warp : block.warps) {
        traced += static_cast<double>(warp.instructions);
        if (warp.kept_instructions == warp.instructions) continue;
        played_ =
            std::min(played_, static_cast<double>(warp.kept_instructions) / static_cast<double>(warp.instructions));
      }
    }
    const double each = traced / static_cast<double>(evidence_.traces.size());
    const double budget = std::clamp(evidence_.instructions * scale_ * kReplayedShare, kFewestReplayed,
                                     scale_ > 1 ? kMostReplayed / 4 : kMostReplayed);
    uint64_t waves = 6;
    while (waves > 1 && static_cast<double>(spread_.blocks_within(waves)) * each * played_ > budget) --waves;
    const uint64_t count = spread_.blocks_within(waves);
    played_ = std::min(played_, budget / std::max(1.0, static_cast<double>(count) * each));

    scripts_.resize(std::min<uint64_t>(count, evidence_.traces.size()));
    for (size_t i = 0; i < scripts_.size(); ++i) {
      scripts_[i].trace = &evidence_.traces[i];
      for (const WarpTrace& warp : evidence_.traces[i].warps) {
        const auto length = static_cast<uint64_t>(std::ceil(static_cast<double>(warp.instructions) * played_));
        scripts_[i].warps.push_back(script_of(warp, steps_, length));
      }
    }
    for (size_t i = 0; i < count; ++i) {
      const uint64_t others =
          i + 1 < count ? spread_.multiprocessors : (spread_.blocks - 1) % spread_.multiprocessors + 1;
      queue_.push_back(
          {&scripts_[i % scripts_.size()], static_cast<uint32_t>(i / scripts_.size()), static_cast<double>(others)});
    }
  }

  /// All that the busiest multiprocessor does: what was played, and the rest at the rate that it had when full.
  Progress replay_whole() {
    replayed_ = replay(queue_, spread_.resident, steps_, card_, surroundings_);
    Progress whole = replayed_.end;
    const Progress &from = replayed_.steady_from, &to = replayed_.steady_to;
    const double wanted = evidence_.instructions * scale_ / card_over_busiest() * played_;
    const double more = std::max(0.0, wanted - whole.instructions) / std::max(1.0, to.instructions - from.instructions);
    const double occupancy = whole.warp_cycles / std::max(1.0, whole.cycles);
    for_each_figure(whole, from, to, [&](double& own, double a, double b) { own = (own + more * (b - a)) / played_; });
    whole.warp_cycles = occupancy * whole.cycles;
    return whole;
  }

  double card_over_busiest() const {
    return static_cast<double>(spread_.blocks) / static_cast<double>(spread_.most_blocks());
  }

  SectorCounts on_whole_card(Progress whole) const {
    const double times = evidence_.instructions * scale_ / std::max(1.0, whole.instructions);
    for_each_figure(whole, whole, whole, [&](double& own, double, double) { own *= times; });
    return whole.sectors;
  }

  bool differs(const std::vector<L2Outlook>& outlooks, const SectorCounts& sectors) const {
    const auto far = [](double a, double b) { return std::abs(a - b) > 0.03 * std::max(a, b); };
    for (size_t id = 0; id < outlooks.size(); ++id) {
      const L2Outlook &now = outlooks[id], &before = surroundings_.buffers[id];
      if (sectors.read[id] > 0 && (far(now.late_share, before.late_share) || far(now.read_cost, before.read_cost)))
        return true;
      if (sectors.written[id] > 0 && far(now.write_cost, before.write_cost)) return true;
    }
    return false;
  }

  /// The launch lasts at least until its longest block ends, and for as long as blocks hold any one lock. Both are
  /// judged from the longest traced block, played alone.
  double slowest_block(double cycles) {
    const auto length = [](const BlockScript& block) {
      size_t most = 0;
      for (const std::vector<Act>& warp : block.warps) most = std::max(most, warp.size());
      return static_cast<double>(most);
    };
    const BlockScript& longest =
        *std::max_element(scripts_.begin(), scripts_.end(), [&](auto& a, auto& b) { return length(a) < length(b); });
    const double times = evidence_.longest_warp / std::max(1.0, length(longest));
    if (times * played_ < 1.2 && replayed_.locks.empty()) return 0;
    const Entrant entrant{&longest};
    const Replayed alone = replay({&entrant, 1}, 1, steps_, card_, surroundings_);
    for (const auto& [address, lock] : alone.locks) {
      const double holders =
          static_cast<double>(evidence_.hot_spots.swaps_at(address)) * scale_ / static_cast<double>(lock.swaps);
      locked_ = std::max(locked_, lock.cycles * holders);
    }
    const double position = static_cast<double>(evidence_.longest_turn) * scale_ - static_cast<double>(spread_.wave());
    const double start = cycles * std::max(0.0, position) / static_cast<double>(spread_.blocks);
    return std::max(locked_, start + alone.end.cycles * times);
  }

  /// What waiting for earlier blocks adds to a launch that would otherwise take so many cycles. If every block of a
  /// sample waits, so do those that did not run.
  double waiting(double cycles) const {
    // The store, the poll that just misses it, and the poll that finds it.
    constexpr double kTripsToL2 = 3;
    const double leg = kTripsToL2 * card_.l2_latency_ns * card_.clock_gigahertz;
    const Relays& relays = evidence_.relays;
    if (2 * relays.blocks_looking_back() > evidence_.blocks) {
      const uint64_t at_once = std::min(spread_.blocks, spread_.wave());
      const double waves = static_cast<double>(spread_.blocks) / static_cast<double>(at_once);
      const auto with_window = [&](uint32_t flags) { return waves * leg * relays.legs_of_look_back(at_once, flags); };
      // The further steps of a narrow window pass while other blocks work, until they outlast that work.
      return std::max(with_window(device::kWarpSize), with_window(relays.window()) - cycles);
    }
    const double legs = static_cast<double>(relays.legs()) * (relays.legs() + 1 == evidence_.blocks ? scale_ : 1);
    return std::max(0.0, leg * legs - cycles);
  }

  device::Estimate finish(double cycles, const Progress& whole) {
    const double gigahertz = card_.clock_gigahertz;
    const double dram = dram_.cost / Dram(card_, dram_.write_share()).efficiency() * gigahertz;
    const double atomics = evidence_.hot_spots.nanoseconds(card_) * gigahertz;
    cycles = std::max({cycles, dram, atomics, 1.0});
    const double waited = waiting(cycles);
    cycles += waited;
    waiting_share_ = waited / cycles;
    // With empty caches, the first instructions come from DRAM.
    const double overhead = card_.launch_ns + card_.dram_read_ns[0] + card_.block_latency / gigahertz;
    const double nanoseconds = overhead + cycles / gigahertz;
    const SectorCounts sectors = on_whole_card(whole);
    const double asked = sum_of(sectors.asked), read = sum_of(sectors.read);
    // L1 passes every store on.
    const double written = (evidence_.stored_sectors + evidence_.atomic_sectors) * scale_;
    const double lanes_a_second = 1e9 * gigahertz * spread_.multiprocessors * kSchedulers * device::kWarpSize;
    device::Estimate estimate{
        .time_us = nanoseconds / 1000,
        .launch_us = overhead / 1000,
        .achieved_occupancy = whole.warp_cycles / std::max(1.0, whole.cycles) / card_.warps_per_multiprocessor,
        .l1_hit_rate = asked > 0 ? std::max(0.0, 1 - read / asked) : 0,
        .l2_hit_rate =
            std::max(0.0, 1 - dram_.read_bytes / device::kSectorBytes / std::max(1.0, read + written * (read == 0))),
        .l2_read_sectors = static_cast<uint64_t>(std::llround(read)),
        .l2_write_sectors = static_cast<uint64_t>(std::llround(written)),
        .dram_read_bytes = static_cast<uint64_t>(std::llround(dram_.read_bytes)),
        .dram_write_bytes = static_cast<uint64_t>(std::llround(dram_.write_bytes)),
        .peak_fp32_flops = 2 * lanes_a_second / card_.fp32_interval,
        .peak_fp64_flops = 2 * lanes_a_second / card_.fp64_interval,
        .peak_dram_bytes = 1e9 * card_.dram_gigabytes,
        .copy_bytes = 1e9 * card_.copy_gigabytes};

    // The bound is judged on the busiest multiprocessor, and the shares are of the whole card.
    Load busy = whole.load, shown = whole.load;
    for (size_t unit = 0; unit < device::kUnits; ++unit) shown[unit] *= card_over_busiest() / spread_.multiprocessors;
    shown.of(Bound::l2) = busy.of(Bound::l2);
    shown.of(Bound::atomics) = busy.of(Bound::atomics) = std::max({busy.of(Bound::atomics), atomics, locked_});
    busy.of(Bound::dram) = dram;
    shown.of(Bound::dram) = (dram_.read_bytes + dram_.write_bytes) / card_.dram_gigabytes * gigahertz;
    for (size_t unit = 0; unit < device::kUnits; ++unit) {
      estimate.shares[unit] = std::min(1.0, shown[unit] / gigahertz / nanoseconds);
    }
    estimate.bound = bound_of(busy, cycles, overhead * gigahertz);
    return estimate;
  }

  Bound bound_of(const Load& busy, double cycles, double overhead) {
    auto unit = static_cast<Bound>(std::max_element(busy.begin(), busy.begin() + device::kUnits) - busy.begin());
    // Every instruction takes a turn to issue, so the name of what fills the turns says more.
    for (const Bound part : {Bound::fp32, Bound::atomics}) {
      const Bound whole = part == Bound::fp32 ? Bound::issue : Bound::l2;
      if (unit == whole && busy.of(part) > 0.8 * busy.of(whole)) unit = part;
    }
    busiest_ = std::min(1.0, busy.of(unit) / cycles);
    const double starts = static_cast<double>(spread_.blocks) * card_.block_start_ns * card_.clock_gigahertz / cycles;
    if (overhead > cycles || starts > std::max(0.85, busiest_)) return Bound::launch;
    return busiest_ >= kBusy ? unit : Bound::latency;
  }

  /// A step's share of the bounding unit, for the time that it is busy, and of the waiting for the rest.
  std::vector<double> step_shares(const device::Estimate& estimate) const {
    const Load& all = replayed_.end.load;
    const Bound unit = std::min(estimate.bound, Bound::latency);
    const double weight = all.of(unit) > 0 ? busiest_ : 0;
    std::vector<double> shares;
    shares.reserve(replayed_.step_loads.size());
    for (const Load& load : replayed_.step_loads) {
      shares.push_back((weight > 0 ? weight * load.of(unit) / all.of(unit) : 0) +
                       (1 - weight) * load.of(Bound::latency) / std::max(1.0, all.of(Bound::latency)));
    }
    return shares;
  }

  const Evidence& evidence_;
  const Spread& spread_;
  const Steps& steps_;
  const device::CardSpeeds& card_;
  const double scale_;
  const DramDemand dram_;
  Surroundings surroundings_;
  double played_ = 1;  ///< The share of each warp that is replayed.
  std::vector<BlockScript> scripts_;
  std::vector<Entrant> queue_;
  Replayed replayed_;
  double locked_ = 0;   ///< Cycles of the most contended lock.
  double busiest_ = 0;  ///< The busiest unit's share of the time.
  double waiting_share_ = 0;
};

}  // namespace

Estimated estimate(const Evidence& evidence, const Spread& spread, const Steps& steps, const device::CardSpeeds& card,
                   uint64_t shared_bytes_of_block) {
  return Estimator(evidence, spread, steps, card, shared_bytes_of_block).run();
}

}  // namespace warplab::timing
