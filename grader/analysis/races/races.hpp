#pragma once

#include <memory>
#include <vector>

#include "grader/analysis/observer.hpp"
#include "grader/analysis/races/conflicts.hpp"

namespace warplab::analysis {

/// Finds races in global and shared memory, and reads of shared memory that the block never wrote.
class Races final : public Observer {
 public:
  bool begin(const Context& context) override;
  /// There is nothing to add: a launch in which anything is found is run again on one thread.
  void merge(Races& /*other*/) {}
  void release(const Buffer& buffer) override { buffers_.erase(buffer); }

  void start_block(const RunningBlock& block) override;
  void switch_to(const RunningBlock& block, uint32_t warp) override {
    block_ = blocks_[block.slot].get();
    ordering_.switch_to(block_->order, warp);
    history_.switch_warp();
    block_->history.switch_warp();
  }
  void barrier(const Barrier& barrier) override;
  void sync_lanes(Mask lanes, bool whole_warp) override { ordering_.sync_lanes(lanes, whole_warp); }
  void exchange(Mask lanes) override { ordering_.exchange(lanes); }
  void fence(const Fence& fence) override;

  /// If nothing is written until the next barrier, all that can be wrong with a read is that nothing ever was.
  bool only_counts_loads_from(const Buffer& variable) const override {
    return block_->settled[variable.id] == Settled::all_written;
  }

  bool takes_series_after(const Access& access) const override {
    return one_thread_ ||
           (access.site.kind == AccessKind::load && buffers_.find(access.buffer)->only_read_in == launch_);
  }

  [[gnu::always_inline]] void access(const Access& access) override {
    if (access.buffer.space == device::Space::shared) {
      if (!only_counts_loads_from(access.buffer)) check_shared(access);
      return;
    }
    if (one_thread_ && !access.site.is_strong()) return;
    GlobalBuffer& buffer = buffers_[access.buffer];
    if (buffer.only_read_in == launch_ && access.site.kind == AccessKind::load) return;
    ordering_.move_on();
    check_global(access, buffer);
  }

  /// Whether, in this sector, the blocks that `other` saw may have touched a byte that those seen here wrote.
  bool wrote_what_was_touched_by(const Races& other, const Buffer& buffer, uint64_t sector) const;

 private:
  struct GlobalBuffer {
    explicit GlobalBuffer(const Buffer& buffer) : shadow(buffer.origin + buffer.size) {}

    /// Launches, by number. Memory that a launch only reads cannot race, and needs no shadow.
    uint64_t only_read_in = 0, shadowed_in = 0;
    Shadow shadow;
  };

  /// What is known of a shared variable until the next barrier. All but the first mean that nothing can write it.
  enum class Settled : uint8_t { no, unexamined, part_written, all_written };

  struct BlockState {
    std::vector<Settled> settled;
    const RunningBlock* running = nullptr;
    BlockOrder order;
    Shadow shadow;
    History history;
    History::Mark start;
  };

  /// A site's record in a History, which serves until the time changes.
  struct Latest {
    Time time = 0;
    Tag tag = 0;
  };

  void check_shared(const Access& access);
  void check_global(const Access& access, GlobalBuffer& buffer);
  /// Reports a fetch of what this launch has written, in whatever order. False if there is none.
  bool report_stale_fetch(const Access& access, Shadow& shadow);
  void check(const Access& access, Shadow& shadow, History& history);
  void log_conflicts(const Access& access);
  void forget_if_full();

  const Context* context_ = nullptr;
  uint64_t launch_ = 0;
  bool scopes_differ_ = false;
  bool one_thread_ = false;  ///< It has nobody to race with.
  BlockState* block_ = nullptr;
  std::vector<std::unique_ptr<BlockState>> blocks_;  ///< By slot.
  PerBuffer<GlobalBuffer> buffers_;
  History history_;  ///< It outlives launches, as do the shadows whose tags it numbers.
  History::Mark start_;
  Ordering ordering_;
  std::vector<Latest> latest_;  ///< For each site, global and then shared.
  std::vector<Conflict> conflicts_;
};

}  // namespace warplab::analysis
