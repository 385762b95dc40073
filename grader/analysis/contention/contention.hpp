#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "grader/analysis/observer.hpp"

namespace warplab::analysis {

/// Finds the lines at which the order of warps can change a result with no race: atomic and volatile accesses that meet
/// at one word, and do not commute. It is on only in other orders, to say why one of them broke a result.
class Contention final : public Observer {
 public:
  bool begin(const Context& context) override;
  /// Other orders run on one thread.
  void merge(Contention& /*other*/) {}
  void report(device::LaunchReport& report) override;
  bool only_counts_loads_from(const Buffer& /*variable*/) const override { return true; }

  void start_block(const RunningBlock& block) override;
  void switch_to(const RunningBlock& block, uint32_t warp) override {
    block_ = &block;
    warp_ = warp;
  }
  void barrier(const Barrier& barrier) override { blocks_[block_->slot].barriers += barrier.whole_block; }
  void access(const Access& access) override;

 private:
  struct Use {
    uint64_t block = 0;
    uint32_t site = 0, warp = 0, barriers = 0;
  };

  /// The last use of each word.
  using Uses = std::unordered_map<Address, Use>;

  struct BlockState {
    uint32_t barriers = 0;
    Uses shared;
  };

  const Scene* scene_ = nullptr;
  const RunningBlock* block_ = nullptr;
  uint32_t warp_ = 0;
  std::vector<BlockState> blocks_;  ///< By slot.
  Uses global_;
  std::set<std::pair<uint32_t, int>> lines_;  ///< File and line.
};

}  // namespace warplab::analysis
