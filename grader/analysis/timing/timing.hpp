#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "grader/analysis/observer.hpp"
#include "grader/timing/evidence.hpp"

namespace warplab::analysis {

/// Gathers what the time model needs, if the launch asks for an estimate: a trace of the blocks of one multiprocessor,
/// a sample of the lines that all blocks use, where atomics meet, and which blocks wait for which.
class Timing final : public Observer {
 public:
  bool begin(const Context& context) override;
  void merge(Timing& other);
  /// Adds each line's share of the time to what Instructions reported.
  void report(device::LaunchReport& report) override;

  void start_block(const RunningBlock& block) override;
  void end_block(const RunningBlock& block) override { retire(blocks_[block.slot]); }
  void switch_to(const RunningBlock& block, uint32_t warp) override {
    turn_ = block.turn;
    block_ = &blocks_[block.slot];
    warp_ = &block_->warps[warp];
  }
  void barrier(const Barrier& /*barrier*/) override { block_->relay.pass_barrier(); }
  void fence(const Fence& /*fence*/) override { block_->relay.pass_fence(); }

  [[gnu::always_inline]] void pass(const Passage& passage) override {
    warp_->instructions += lengths_[passage.mark];
    if (warp_->trace) trace_pass(passage.mark);
  }

  [[gnu::always_inline]] void request(const Access& request) override {
    if (request.buffer.space == device::Space::global) follow(request);
    if (warp_->trace) trace_request(request);
  }
  bool only_counts_loads_from(const Buffer& /*variable*/) const override { return !warp_->trace; }
  void local_request(const Access& request) override { this->request(request); }
  void constant_request(const Access& request) override { this->request(request); }

 private:
  struct WatchedWarp {
    uint64_t instructions = 0;  ///< In parts of one, as `lengths_` are.
    uint64_t at_ticket = 0;     ///< What `instructions` was when its block last drew a ticket.
    uint64_t lines = 0;         ///< That it has touched, which is its clock in L2.
    timing::WarpTrace* trace = nullptr;
    std::vector<uint32_t> passes;  ///< By mark, if it is traced.
  };

  struct WatchedBlock {
    uint64_t turn = 0;
    std::vector<WatchedWarp> warps;  ///< None while the slot is free.
    timing::Relays::Block relay;
  };

  void follow(const Access& request);
  void note_atomic(const Access& request);
  void note_flags(const Access& request);
  void trace_pass(uint32_t mark);
  void trace_request(const Access& request);
  bool has_room(const timing::WarpTrace& trace) const;
  void end_item(WatchedBlock& block);
  void retire(WatchedBlock& block);
  void note_longest(uint64_t instructions, uint64_t turn);

  const Scene* scene_ = nullptr;
  const device::CardSpeeds* card_ = nullptr;
  std::vector<uint64_t> lengths_;            ///< By mark: the instructions that a pass stands for.
  std::vector<std::vector<uint32_t>> cued_;  ///< By mark: its stretches.
  std::vector<uint64_t> traced_turns_;
  bool may_draw_tickets_ = false, has_flags_ = false;
  uint64_t room_of_warp_ = 0, wave_ = 1, lines_of_moment_ = 1;

  std::deque<WatchedBlock> blocks_;  ///< By slot.
  WatchedBlock* block_ = nullptr;
  WatchedWarp* warp_ = nullptr;
  uint64_t turn_ = 0;
  ptx::Location waits_at_;  ///< Where a block last waited for another.
  std::map<uint64_t, timing::BlockTrace> traces_;
  uint64_t instructions_ = 0, longest_ = 0;
  timing::Evidence evidence_;
};

}  // namespace warplab::analysis
