#include "grader/analysis/races/ordering.hpp"

#include <algorithm>
#include <utility>

namespace warplab::analysis {
namespace {

constexpr size_t kMostFlags = 256;

void note(Acquired& acquired, Address flag, uint32_t count) {
  if (acquired.overflowed) return;
  uint32_t& known = acquired.releases[flag];
  known = std::max(known, count);
  if (acquired.releases.size() > kMostFlags) acquired = {.overflowed = true};
}

}  // namespace

void Acquired::merge(const Acquired& other) {
  if (other.overflowed) *this = {.overflowed = true};
  for (const auto& [flag, count] : other.releases) note(*this, flag, count);
}

void BlockOrder::reset(uint32_t block, size_t warp_count) {
  index = block;
  // Times left from an earlier block are harmless: they come before all that this one does.
  if (!acquired.releases.empty() || acquired.overflowed) acquired = {};
  fenced = fenced_device = false;
  warps.resize(warp_count);
  for (size_t i = 0; i < warp_count; ++i) {
    WarpOrder& warp = warps[i];
    warp.index = static_cast<uint8_t>(i);
    warp.synchronised = false;
    if (!warp.acquired.releases.empty() || warp.acquired.overflowed) warp.acquired = {};
  }
}

void Ordering::sync_block() {
  block_->barrier = ++now_;
  for (WarpOrder& warp : block_->warps) {
    warp.synchronised = false;
    if (any_fence_) block_->acquired.merge(std::exchange(warp.acquired, {}));
  }
}

void Ordering::sync_warps(uint32_t arrived, uint32_t waiting) {
  ++now_;
  std::vector<Time> known(kMostWarps);
  Acquired acquired;
  for (const int index : Lanes(arrived)) {
    const WarpOrder& warp = block_->warps[index];
    for (size_t i = 0; i < warp.warp_sync.size(); ++i) known[i] = std::max(known[i], warp.warp_sync[i]);
    known[index] = now_;
    acquired.merge(warp.acquired);
  }
  for (const int index : Lanes(waiting)) {
    WarpOrder& warp = block_->warps[index];
    warp.warp_sync = known;
    warp.acquired = acquired;
    warp.synchronised = true;
  }
}

void Ordering::sync_lanes(Mask lanes, bool whole_warp) {
  ++now_;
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

void Ordering::fence(bool whole_device) {
  warp_->fence = ++now_;
  any_fence_ = block_->fenced = true;
  block_->fenced_device |= whole_device;
}

void Ordering::release(Address flag) {
  if (!block_->fenced) return;
  Flag& state = flags_[flag];
  std::vector<Release>& releases = state.by_block[block_->index];
  const Release release{state.count, warp_->index, block_->fenced_device, warp_->fence, block_->barrier};
  if (!releases.empty()) {
    const Release& last = releases.back();
    if (last.warp == release.warp && last.fence == release.fence && last.barrier == release.barrier) return;
  }
  releases.push_back(release);
  ++state.count;
  state.inherited.merge(warp_->acquired);
  state.inherited.merge(block_->acquired);
}

void Ordering::acquire(Address flag) {
  const auto found = flags_.find(flag);
  if (found == flags_.end()) return;
  warp_->synchronised = true;
  warp_->acquired.merge(found->second.inherited);
  note(warp_->acquired, flag, found->second.count);
}

bool Ordering::ordered(const Moment& earlier, int earlier_lane, bool earlier_is_read, int lane) const {
  if (earlier.block == block_->index) {
    if (earlier.time < block_->barrier) return true;
    if (!warp_->warp_sync.empty() && earlier.time < warp_->warp_sync[earlier.warp]) return true;
    if (earlier.warp == warp_->index) {
      if (earlier_lane == lane || earlier.time < warp_->whole_sync) return true;
      if (!warp_->lane_sync.empty() && earlier.time < warp_->lane_sync[lane][earlier_lane]) return true;
      const Mask both = Mask{1} << lane | Mask{1} << earlier_lane;
      if (earlier_is_read && earlier.time < warp_->exchange && (warp_->exchange_lanes & both) == both) return true;
    }
  }
  return any_fence_ && handed_over(earlier);
}

bool Ordering::handed_over(const Moment& earlier) const {
  for (const Acquired* acquired : {&warp_->acquired, &block_->acquired}) {
    if (acquired->overflowed) return true;
    for (const auto& [flag, count] : acquired->releases) {
      const auto& by_block = flags_.at(flag).by_block;
      const auto found = by_block.find(earlier.block);
      if (found == by_block.end()) continue;
      for (auto release = found->second.rbegin(); release != found->second.rend(); ++release) {
        if (release->number >= count || (!release->whole_device && earlier.block != block_->index)) continue;
        if (earlier.time < release->barrier) return true;
        if (earlier.warp == release->warp && earlier.time < release->fence) return true;
      }
    }
  }
  return false;
}

}  // namespace warplab::analysis
