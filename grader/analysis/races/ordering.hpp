#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "grader/analysis/observer.hpp"
#include "grader/analysis/races/clocks.hpp"

namespace warplab::analysis {

/// When, and by which warp, an access was made.
struct Moment {
  Time time = 0;
  uint32_t block = 0;
  uint8_t warp = 0;
};

/// How surely one access comes before another.
enum class Precedence : uint8_t {
  none,
  unacquired,  ///< It was released and the flag was seen, but no fence followed. Today's cards keep the order.
  certain,
};

/// Accesses that come before some point.
struct Before {
  Clock certain = 0;
  Clock released = 0;  ///< Those too that lack only an acquire.
};

/// What a warp has learnt through fences, flags and barriers for some warps.
struct Knowledge {
  Before known;
  /// Read from flags. A fence of that scope, or a wider one, makes it certain.
  Clock read_in_block = 0, read_in_device = 0;
  /// Fenced at that scope, so that a write to any flag hands it on.
  Before fenced_in_block, fenced_in_device;
};

/// The words of one space that atomic or volatile accesses have used to hand something on, or have read.
struct Flags {
  struct Flag {
    Before for_device;
    uint32_t last_reading = 0;  ///< Its place in `readings`, plus 1.
  };

  struct Reading {
    Moment moment;
    Mask lanes = 0;
    uint32_t previous = 0;
  };

  std::unordered_map<Address, Flag> words;
  std::map<std::pair<Address, uint32_t>, Before> for_block;
  std::vector<Reading> readings;

  size_t size() const { return words.size() + for_block.size() + readings.size() / 4; }
};

/// What one warp has synchronised with.
struct WarpOrder {
  uint8_t index = 0;
  bool synchronised = false;                           ///< In any way, since the block's last barrier.
  Time whole_sync = 0;                                 ///< The last __syncwarp of all its lanes.
  Time any_sync = 0;                                   ///< The last of any.
  std::vector<std::array<Time, kWarpSize>> lane_sync;  ///< [lane][other], once some lanes have synchronised alone.
  Time exchange = 0;                                   ///< The last shuffle or vote, and its lanes.
  Mask exchange_lanes = 0;
  Knowledge knowledge;
  /// If all that it has done since is to read a flag: what `known.released` would be without other blocks' releases.
  std::optional<Clock> released_before_flag;
};

/// What a block has synchronised with.
struct BlockOrder {
  uint32_t index = 0;
  Time barrier = 0;
  std::vector<WarpOrder> warps;
  Flags flags;  ///< In its shared memory, since the barrier.

  void reset(uint32_t block, size_t warp_count);
  void forget();
};

/// Which accesses of a launch come before which: the causality order of the PTX ISA's memory model.
///
/// It departs from that in two ways, both towards silence. What one lane acquires serves its whole warp. And the fence
/// and the flag of a release or an acquire may be in different threads, if a barrier lies between them.
class Ordering {
 public:
  Time now() const { return now_; }
  const BlockOrder& block() const { return *block_; }
  const WarpOrder& warp() const { return *warp_; }
  bool any_fence() const { return any_fence_; }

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
  void fence(const Fence& fence);
  /// Any access to global memory, before it is checked.
  void move_on() { warp_->released_before_flag.reset(); }
  /// An atomic or volatile access, once it has been checked. Returns how many flags it used.
  int synchronise(const Access& access);

  /// Whether an access by `earlier_lane` at that moment comes before what `lane` does now.
  Precedence precedence(const Moment& earlier, int earlier_lane, bool earlier_is_read, int lane) const;
  /// The same for an atomic or volatile write at that time and address, by way of a read that saw it.
  Precedence precedence_by_observation(Time written, Address address, bool shared, int lane) const;

  /// Whether it holds so much that the owner should settle every access, and call `forget` here and on each block.
  bool is_full() const;
  void forget();

 private:
  Before join(Before a, Before b) { return {clocks_.join(a.certain, b.certain), clocks_.join(a.released, b.released)}; }
  Knowledge join(const Knowledge& a, const Knowledge& b);
  /// All that comes before what these lanes do next.
  Before before(Mask lanes);
  void read_flag(Flags& flags, Address address, const AccessSite& site, Mask lanes);

  Time now_ = 1;
  BlockOrder* block_ = nullptr;
  WarpOrder* warp_ = nullptr;
  bool any_fence_ = false;
  Clocks clocks_;
  Flags flags_;  ///< In global memory.
};

}  // namespace warplab::analysis
