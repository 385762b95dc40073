#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "grader/analysis/access.hpp"

namespace warplab::analysis {

/// A clock that ticks whenever another warp gets to run, and at each synchronisation.
using Time = uint64_t;

/// When, and by which warp, an access was made.
struct Moment {
  Time time = 0;
  uint32_t block = 0;
  uint8_t warp = 0;
};

/// The releases that have been seen: for each flag's address, how many of the first that were made to it.
struct Acquired {
  std::unordered_map<Address, uint32_t> releases;
  /// Too many flags to follow. From then on all counts as ordered, which can hide a race but never invent one.
  bool overflowed = false;

  void merge(const Acquired& other);
};

/// What one warp has synchronised with.
struct WarpOrder {
  uint8_t index = 0;
  bool synchronised = false;                           ///< In any way, since the block's last barrier.
  Time whole_sync = 0;                                 ///< The last __syncwarp of all its lanes.
  std::vector<std::array<Time, kWarpSize>> lane_sync;  ///< [lane][other], once some lanes have synchronised alone.
  std::vector<Time> warp_sync;                         ///< [other warp], once it has met a barrier for some warps.
  Time exchange = 0;                                   ///< The last shuffle or vote, and its lanes.
  Mask exchange_lanes = 0;
  Time fence = 0;
  Acquired acquired;
};

/// What a block has synchronised with.
struct BlockOrder {
  uint32_t index = 0;
  Time barrier = 0;
  bool fenced = false, fenced_device = false;
  Acquired acquired;
  std::vector<WarpOrder> warps;

  void reset(uint32_t block, size_t warp_count);
};

/// Which accesses of a launch happen before which.
///
/// Barriers and __syncwarp are exact. Fences and atomics are followed a warp at a time rather than a lane at a time.
class Ordering {
 public:
  Time now() const { return now_; }
  const BlockOrder& block() const { return *block_; }
  const WarpOrder& warp() const { return *warp_; }

  /// The calls below concern this warp, until the next switch.
  void switch_to(BlockOrder& block, uint32_t warp) {
    block_ = &block;
    warp_ = &block.warps[warp];
    ++now_;
  }

  void sync_block();
  /// A barrier for some of the warps: `waiting` go on after all of `arrived`.
  void sync_warps(uint32_t arrived, uint32_t waiting);
  void sync_lanes(Mask lanes, bool whole_warp);
  /// A shuffle or vote. The values that its lanes had loaded are in, so it orders earlier reads, though not writes.
  void exchange(Mask lanes) {
    warp_->exchange = ++now_;
    warp_->exchange_lanes = lanes;
  }
  void fence(bool whole_device);
  /// An atomic write, which hands on all that came before the block's fences.
  void release(Address flag);
  /// An atomic read.
  void acquire(Address flag);
  bool any_fence() const { return any_fence_; }

  /// Whether an access by `earlier_lane` at that moment happens before what `lane` does now.
  bool ordered(const Moment& earlier, int earlier_lane, bool earlier_is_read, int lane) const;

 private:
  struct Release {
    uint32_t number = 0;
    uint8_t warp = 0;
    bool whole_device = false;
    Time fence = 0, barrier = 0;
  };

  struct Flag {
    uint32_t count = 0;
    std::unordered_map<uint32_t, std::vector<Release>> by_block;
    Acquired inherited;  ///< What those who released had themselves acquired.
  };

  bool handed_over(const Moment& earlier) const;

  Time now_ = 1;
  BlockOrder* block_ = nullptr;
  WarpOrder* warp_ = nullptr;
  bool any_fence_ = false;
  std::unordered_map<Address, Flag> flags_;
};

}  // namespace warplab::analysis
