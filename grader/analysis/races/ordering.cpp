#include "grader/analysis/races/ordering.hpp"

#include <algorithm>
#include <utility>

namespace warplab::analysis {
namespace {

constexpr size_t kMostClockNodes = 1 << 20, kMostFlags = 1 << 18;
constexpr int kMostReadingsSearched = 4096;

// The keys of a Clock. A barrier's speaks for every warp of its block.
uint64_t accesses_key(uint32_t block, uint32_t warp) { return uint64_t{block} << 7 | warp; }
uint64_t reads_key(uint32_t block, uint32_t warp) { return accesses_key(block, kMostWarps + warp); }
uint64_t barrier_key(uint32_t block) { return accesses_key(block, 2 * kMostWarps); }

}  // namespace

void BlockOrder::reset(uint32_t block, size_t warp_count) {
  index = block;
  // Times left from an earlier block are harmless: they come before all that this one does.
  warps.resize(warp_count);
  for (size_t i = 0; i < warp_count; ++i) {
    warps[i].index = static_cast<uint8_t>(i);
    warps[i].synchronised = false;
  }
  forget();
}

void BlockOrder::forget() {
  for (WarpOrder& warp : warps) {
    warp.knowledge = {};
    warp.released_before_flag.reset();
  }
  if (flags.size() != 0) flags = {};
}

bool Ordering::is_full() const {
  return clocks_.size() > kMostClockNodes || flags_.size() + block_->flags.size() > kMostFlags;
}

void Ordering::forget() {
  clocks_ = {};
  flags_ = {};
}

Knowledge Ordering::join(const Knowledge& a, const Knowledge& b) {
  return {join(a.known, b.known), clocks_.join(a.read_in_block, b.read_in_block),
          clocks_.join(a.read_in_device, b.read_in_device), join(a.fenced_in_block, b.fenced_in_block),
          join(a.fenced_in_device, b.fenced_in_device)};
}

void Ordering::sync_block() {
  block_->barrier = ++now_;
  for (WarpOrder& warp : block_->warps) warp.synchronised = false;
  if (block_->flags.size() != 0) block_->flags = {};
  if (clocks_.size() == 0) return;
  Knowledge all;
  for (const WarpOrder& warp : block_->warps) all = join(all, warp.knowledge);
  for (WarpOrder& warp : block_->warps) {
    warp.knowledge = all;
    warp.released_before_flag.reset();
  }
}

void Ordering::sync_warps(uint32_t arrived, uint32_t waiting) {
  ++now_;
  Knowledge all;
  Clock met = 0;
  for (const int index : Lanes(arrived)) {
    all = join(all, block_->warps[index].knowledge);
    met = clocks_.join(met, clocks_.single(accesses_key(block_->index, index), {now_}));
  }
  all.known = join(all.known, {met, met});
  for (const int index : Lanes(waiting)) {
    block_->warps[index].knowledge = all;
    block_->warps[index].released_before_flag.reset();
    block_->warps[index].synchronised = true;
  }
}

void Ordering::sync_lanes(Mask lanes, bool whole_warp) {
  warp_->any_sync = ++now_;
  warp_->synchronised = true;
  if (whole_warp) {
    warp_->whole_sync = now_;
    return;
  }
  warp_->lane_sync.resize(kWarpSize);
  std::array<Time, kWarpSize> known{};
  for (const int lane : Lanes(lanes)) {
    for (int other = 0; other < kWarpSize; ++other)
      known[other] = std::max(known[other], warp_->lane_sync[lane][other]);
    known[lane] = now_;
  }
  for (const int lane : Lanes(lanes)) warp_->lane_sync[lane] = known;
}

Before Ordering::before(Mask lanes) {
  const uint32_t block = block_->index;
  Clock own = clocks_.single(accesses_key(block, warp_->index), {warp_->any_sync, ++now_, lanes});
  if (warp_->exchange > std::max(warp_->any_sync, block_->barrier))
    own = clocks_.join(own, clocks_.single(reads_key(block, warp_->index), {warp_->exchange}));
  own = clocks_.join(own, clocks_.single(barrier_key(block), {block_->barrier}));
  return join(warp_->knowledge.known, {own, own});
}

void Ordering::fence(const Fence& fence) {
  any_fence_ = true;
  Knowledge& knowledge = warp_->knowledge;
  if (fence.acquires) {
    const Clock read = clocks_.join(knowledge.read_in_block, fence.whole_device ? knowledge.read_in_device : 0);
    // A fence straight after the flag is meant as the acquire. If its scope does not reach, that is no missing acquire
    // but a wrong one.
    const std::optional<Clock> in_reach = std::exchange(warp_->released_before_flag, std::nullopt);
    if (in_reach && !fence.whole_device) knowledge.known.released = *in_reach;
    knowledge.known = join(knowledge.known, {read, read});
  }
  if (!fence.releases) return;
  const Before fenced = before(fence.lanes);
  knowledge.fenced_in_block = join(knowledge.fenced_in_block, fenced);
  if (fence.whole_device) knowledge.fenced_in_device = join(knowledge.fenced_in_device, fenced);
}

int Ordering::synchronise(const Access& access) {
  const AccessSite& site = access.site;
  const Shape& shape = access.shape;
  const bool shared = access.buffer.space == device::Space::shared;
  Before for_block, for_device;
  if (site.kind != AccessKind::load) {
    const Before own = site.releases ? before(shape.active) : Before{};
    for_block = join(warp_->knowledge.fenced_in_block, own);
    if (!shared && !site.block_scope) for_device = join(warp_->knowledge.fenced_in_device, own);
  }
  if (for_block.released == 0 && !site.observes) return 0;

  Flags& flags = shared ? block_->flags : flags_;
  int used = 0;
  for (Mask rest = shape.active; rest != 0; ++used) {
    const int64_t offset = shape.offsets[first_lane(rest)];
    Mask lanes = 0;
    for (; rest != 0 && shape.offsets[first_lane(rest)] == offset; rest &= rest - 1) lanes |= rest & -rest;
    const Address address = access.address + offset;
    // A lone lane does not read its own write. Of several, each reads another's.
    const bool alone = std::has_single_bit(lanes);
    if (site.observes && alone) read_flag(flags, address, site, lanes);
    if (for_block.released != 0) {
      Before& in_block = flags.for_block[{address, block_->index}];
      in_block = join(in_block, for_block);
      Before& in_device = flags.words[address].for_device;
      in_device = join(in_device, for_device);
    }
    if (site.observes && !alone) read_flag(flags, address, site, lanes);
  }
  ++now_;
  return used;
}

void Ordering::read_flag(Flags& flags, Address address, const AccessSite& site, Mask lanes) {
  Flags::Flag& flag = flags.words[address];
  flags.readings.push_back({{now_, block_->index, warp_->index}, lanes, flag.last_reading});
  flag.last_reading = static_cast<uint32_t>(flags.readings.size());

  const auto found = flags.for_block.find({address, block_->index});
  const Before in_block = found == flags.for_block.end() ? Before{} : found->second;
  const Before in_device = site.block_scope ? Before{} : flag.for_device;
  if (in_block.released == 0 && in_device.released == 0) return;
  warp_->synchronised = true;
  Knowledge& knowledge = warp_->knowledge;
  if (site.acquires) {
    move_on();
    knowledge.known = join(knowledge.known, join(in_block, in_device));
    return;
  }
  warp_->released_before_flag =
      clocks_.join(warp_->released_before_flag.value_or(knowledge.known.released), in_block.released);
  knowledge.known.released =
      clocks_.join(knowledge.known.released, clocks_.join(in_block.released, in_device.released));
  knowledge.read_in_block = clocks_.join(knowledge.read_in_block, in_block.certain);
  knowledge.read_in_device = clocks_.join(knowledge.read_in_device, in_device.certain);
}

Precedence Ordering::precedence(const Moment& earlier, int earlier_lane, bool earlier_is_read, int lane) const {
  using enum Precedence;
  if (earlier.block == block_->index) {
    if (earlier.time < block_->barrier) return certain;
    if (earlier.warp == warp_->index) {
      if (earlier_lane == lane || earlier.time < warp_->whole_sync) return certain;
      if (!warp_->lane_sync.empty() && earlier.time < warp_->lane_sync[lane][earlier_lane]) return certain;
      const Mask both = Mask{1} << lane | Mask{1} << earlier_lane;
      if (earlier_is_read && earlier.time < warp_->exchange && (warp_->exchange_lanes & both) == both) return certain;
    }
  }
  const auto is_in = [&](Clock clock) {
    const auto under = [&](uint64_t key) { return clocks_.find(clock, key).covers(earlier_lane, earlier.time); };
    return under(barrier_key(earlier.block)) || under(accesses_key(earlier.block, earlier.warp)) ||
           (earlier_is_read && under(reads_key(earlier.block, earlier.warp)));
  };
  const Before& known = warp_->knowledge.known;
  return known.released == 0 || !is_in(known.released) ? none : is_in(known.certain) ? certain : unacquired;
}

Precedence Ordering::precedence_by_observation(Time written, Address address, bool shared, int lane) const {
  const Flags& flags = shared ? block_->flags : flags_;
  const auto flag = flags.words.find(address);
  Precedence best = Precedence::none;
  uint32_t next = flag == flags.words.end() ? 0 : flag->second.last_reading;
  for (int searched = 0; next != 0 && flags.readings[next - 1].moment.time >= written; ++searched) {
    const Flags::Reading& reading = flags.readings[next - 1];
    const bool own = reading.moment.block == block_->index && reading.moment.warp == warp_->index;
    const int reader = own && has_lane(reading.lanes, lane) ? lane : first_lane(reading.lanes);
    best = std::max(best, precedence(reading.moment, reader, /*earlier_is_read=*/true, lane));
    if (best == Precedence::certain || searched == kMostReadingsSearched) return Precedence::certain;
    next = reading.previous;
  }
  return best;
}

}  // namespace warplab::analysis
