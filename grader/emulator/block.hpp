#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "grader/analysis/scene.hpp"
#include "grader/emulator/warp.hpp"

namespace warplab::emulator {

/// A place for one block at a time: its warps, barriers and shared memory.
class Block {
 public:
  static constexpr uint32_t kBarriers = 16;
  enum class Status : uint8_t { done, waiting, gave_way };

  Block(Runner& runner, uint32_t slot);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  /// `turn` counts the blocks that run; it differs from the index in the grid when sampling.
  void start(uint64_t turn);
  /// Runs until it is done, waits for another block, or has had its turn; or until the launch stops.
  Status run();

  const analysis::RunningBlock& running() const { return running_; }
  uint64_t turn() const { return running_.turn; }
  uint64_t linear_index() const { return running_.linear_index; }
  const device::Dim3& index() const { return running_.index; }
  const Code& kernel() const { return kernel_; }
  const std::vector<Warp>& warps() const { return warps_; }
  /// The work done so far, which stands in for the SM's clock.
  uint64_t clock() const;
  /// Where a block that is not done waits.
  ptx::Location waiting_place() const;

  void note_exit(int threads) { exited_ += threads; }
  /// Lanes come to a barrier that is for `threads` threads, or for all if that is 0.
  void approach_barrier(uint32_t barrier, uint32_t threads, Mask lanes, Mask votes, ptx::Location where,
                        bool only_reads_after);
  /// A whole warp has reached it.
  void arrive(uint32_t barrier, uint32_t warp, bool waits);

  std::byte* shared() { return shared_.data(); }
  const std::vector<CacheLine>& registers() const { return registers_; }

 private:
  struct Barrier {
    uint32_t arrived = 0, waiting = 0;  ///< A bit for each warp.
    uint32_t threads = 0, votes = 0, voters = 0;
    ptx::Location where;
    bool only_reads_after = true;
  };

  void open_if_complete(Barrier& barrier) {
    if (barrier.threads != 0 || (live_warps_ & ~barrier.arrived) == 0) open_if_enough(barrier);
  }
  void open_if_enough(Barrier& barrier);
  void stop_deadlocked();

  Runner& runner_;
  const Code& kernel_;
  std::vector<CacheLine> registers_;  ///< Those on which all its warps agree.
  bool has_run_ = false;
  std::vector<Warp> warps_;
  std::vector<Warp*> sequence_;  ///< In which they run.
  std::vector<std::byte> shared_;
  std::array<Barrier, kBarriers> barriers_{};
  uint32_t barriers_used_ = 0;
  uint32_t live_warps_ = 0, exited_ = 0;
  analysis::RunningBlock running_;
  int64_t clock_origin_ = 0;
};

}  // namespace warplab::emulator
