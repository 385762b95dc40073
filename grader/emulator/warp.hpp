#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "grader/emulator/program.hpp"
#include "grader/emulator/stack.hpp"

namespace warplab::emulator {

class Block;
class Runner;

/// One call of a function by some of a warp's lanes.
struct Frame {
  const Code* code = nullptr;
  std::vector<CacheLine> registers;
  uint32_t stack_base = 0;
  uint32_t depth = 0;
  Frame* caller = nullptr;
  const Op* call = nullptr;
  Mask lanes = 0;                          ///< Those still inside; 0 when the frame is free.
  std::vector<StackVariable> allocations;  ///< By `alloca`. They follow the code's own variables.

  /// Where its part of the stack ends.
  uint32_t stack_end() const;
};

/// What the lanes of a shuffle, vote or the like brought to it.
struct Exchange {
  Mask lanes = 0;
  std::array<uint64_t, kWarpSize> values;
};

/// A cp.async that has read its source but not yet been waited for.
struct PendingCopy {
  uint32_t site = 0;
  Mask lanes = 0;
  std::array<uint32_t, kWarpSize> groups{}, addresses{};
  std::array<std::byte, size_t{kWarpSize} * 16> data{};
};

/// What one thread has asked the copy engine for.
struct BulkCopy {
  Address to = 0, from = 0;
  uint32_t size = 0;
  uint32_t sites = 0;  ///< The first of its three.
  int lane = 0;
  int64_t commits = 0;       ///< How often its thread has closed a group since.
  uint64_t source_hash = 0;  ///< When it was asked for.
};

/// 32 threads, and the choice of which of them run next.
///
/// Lanes that branch apart run as separate strands and wait for each other at a join. As on the hardware, a join is
/// only a preference: when the others are waiting, at a lock or a barrier, those at the join go on without them.
class Warp {
 public:
  enum class Status : uint8_t { ready, gave_way, spinning, at_barrier, stuck, done };

  Warp(Runner& runner, Block& block, uint32_t index);
  /// Points it at the kernel's first op, for a new block.
  void start();
  /// Runs some of the kernel's invariants, after `start`.
  void work_out(const std::vector<Op>& invariants);
  /// Runs until every lane has left or is waiting.
  void run();

  Runner& runner() const { return *runner_; }
  Block& block() const { return *block_; }
  uint32_t index() const { return index_; }
  Status status() const { return status_; }
  bool can_run() const { return status_ <= Status::spinning; }
  Mask active() const { return active_; }
  Mask alive() const { return alive_; }
  Frame& frame() const { return *frame_; }
  ptx::Location location(const Op& op) const { return frame_->code->locations[&op - frame_->code->ops.data()]; }

  std::byte* at(Slot slot) const { return banks_[slot % kBanks] + slot; }
  std::byte* shared() const { return shared_; }
  /// Room for one operand, for the time of one op.
  std::byte* scratch() const { return banks_[kBlockBank] + kBlockBank; }
  Mask& predicate(Slot slot) const { return *reinterpret_cast<Mask*>(at(slot)); }
  template <class T>
  T* lanes_of(Slot slot) const {
    return reinterpret_cast<T*>(at(slot));
  }

  // Each of these returns the op to run next, which may be another strand's, or null.

  /// Sends some of the active lanes elsewhere; the rest go on. `join` may be null.
  void split(Mask lanes, const Op* target, const Op* join);
  const Op* arrive_at_join(const Op& op) { return joins_.empty() ? &op + 1 : wait_at_join(op); }
  const Op* call(const Op& op, Mask lanes, const Code& code);
  const Op* return_from_call(const Op& op, Mask lanes);
  const Op* exit(const Op& op, Mask lanes);
  const Op* wait_at_barrier(const Op& op, Mask lanes, uint32_t barrier);
  /// Runs `op` again once `members` have all come to some such op; `take_exchange` then has what they brought.
  const Op* wait_for_lanes(const Op& op, Mask lanes, Mask members, const Exchange& brought);
  std::shared_ptr<const Exchange> take_exchange() { return std::move(exchange_); }
  /// After a read that another thread may be expected to change: yields if this looks like a wait.
  const Op* polled(const Op& op, bool same_place_as_before);
  /// Stops after `op`, to go on in its next turn. False if it has had its share of turns without changing memory.
  bool give_way(const Op& op);
  /// Lets lanes that wait at a join for these go on without them.
  const Op* yield(const Op& op);
  /// A join for every lane of the warp.
  const Op* gather(const Op& op);
  /// A join that not all lanes come to: these wait until no others can run.
  const Op* rejoin(const Op& op);
  void made_progress() { idle_polls_ = idle_turns_ = 0; }

  /// Returns a local address, or stops the kernel if there is no room.
  std::optional<uint64_t> allocate_on_stack(const Op& op, Mask lanes, uint64_t size);

  uint32_t barrier() const { return strands_.front().barrier; }
  void leave_barrier();
  /// A hash of all that decides what a waiting warp does next, memory aside.
  uint64_t fingerprint() const;
  /// Where a waiting warp waits, and whether for the lanes of a shuffle or __syncwarp.
  std::pair<ptx::Location, bool> waiting_place() const;

  alignas(32) std::array<std::array<uint32_t, kWarpSize>, 3> thread_index{};
  Stack stack;
  std::vector<PendingCopy> pending_copies;
  std::array<uint32_t, kWarpSize> committed_groups{};
  std::vector<BulkCopy> pending_stores;
  uint32_t barrier_votes = 0, barrier_voters = 0;  ///< Of the last barrier, for __syncthreads_count and its kin.
  uint32_t aligned_barrier = 0;  ///< The line of PTX at which some lanes wait, if the rest must come to the same.

 private:
  enum class Wait : uint8_t { none, join, company, barrier, lanes, memory };

  struct Strand {
    const Op* op = nullptr;
    Frame* frame = nullptr;
    Mask lanes = 0;
    Wait wait = Wait::none;
    uint32_t barrier = 0;
    Mask members = 0;
    std::shared_ptr<const Exchange> exchange;
  };

  struct Join {
    enum class Kind : uint8_t {
      plain,
      broken,  ///< A yield has let some lanes go on, so the rest pass without waiting for one another.
      firm,    ///< No yield breaks it.
    };

    const Op* op = nullptr;
    Frame* frame = nullptr;
    Mask lanes = 0;
    Kind kind = Kind::plain;
  };

  void enter(Frame& frame);
  Frame& open_frame(const Code& code, Frame* caller, Mask lanes);
  void open_stack(uint32_t begin, uint32_t end, Mask lanes, ptx::Location where);
  Join& expect(const Op* join, Mask lanes);
  void set_aside(Strand strand);
  /// Goes on with what is left of the running strand, or else with another.
  const Op* without(const Op& op, Mask lanes);
  const Op* next_strand();
  const Op* choose_strand();
  const Op* wait_at_join(const Op& op);
  const Op* resume(Strand& strand);
  /// Makes the lanes that wait at a join ready to run; false if there are none, or too few.
  bool release(Join& join, bool even_if_incomplete);
  bool open_join(bool even_if_incomplete);
  /// Lets the lanes at the earliest rejoin go on. False if there are none.
  bool open_rejoin();
  bool open_exchange();
  void wake(Wait wait);
  Mask lanes_waiting(Wait wait) const;

  std::array<std::byte*, kBanks> banks_{};
  Mask active_ = 0, alive_ = 0;
  Frame* frame_ = nullptr;
  Runner* runner_;
  Block* block_;
  std::byte* shared_;
  uint32_t index_;
  Mask threads_ = 0;
  Status status_ = Status::done;
  uint32_t idle_polls_ = 0, polls_ = 0, idle_turns_ = 0;
  std::vector<Strand> strands_;  ///< All but the running one.
  std::vector<Join> joins_;      ///< Outermost first.
  std::vector<std::unique_ptr<Frame>> frames_;
  std::shared_ptr<const Exchange> exchange_;
};

}  // namespace warplab::emulator
