#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "grader/analysis/history.hpp"
#include "grader/analysis/ordering.hpp"
#include "grader/analysis/shadow.hpp"
#include "grader/emulator/warp.hpp"

namespace warplab::emulator {

/// A place for one block at a time: its warps, barriers and shared memory.
class Block {
 public:
  static constexpr uint32_t kBarriers = 16;

  explicit Block(Core& core);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  /// `turn` counts the blocks that run; it differs from the index in the grid when sampling.
  void start(uint64_t turn);
  /// Runs until the block is done (true), or waits for another block or the launch stops (false).
  bool run();

  uint64_t turn() const { return turn_; }
  uint64_t linear_index() const { return linear_index_; }
  const device::Dim3& index() const { return index_; }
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
  /// Shared memory is written in this block if its tag is at least this; 0 if that is no longer known.
  analysis::Tag first_tag() const { return history.generation() == first_generation_ ? first_tag_ : 0; }

  /// No thread can write shared memory before the next barrier.
  bool only_reads_shared() const { return only_reads_shared_; }
  /// Whether every byte of a shared variable has been written. Ask only while the above holds.
  bool all_written(uint32_t variable) {
    return (written_[variable] == Written::unknown ? find_whether_written(variable) : written_[variable]) ==
           Written::all;
  }

  analysis::Shadow shadow;
  analysis::History history;

 private:
  struct Barrier {
    uint32_t arrived = 0, waiting = 0;  ///< A bit for each warp.
    uint32_t threads = 0, votes = 0, voters = 0;
    ptx::Location where;
    bool only_reads_after = true;
  };

  enum class Written : uint8_t { unknown, part, all };

  void open_if_complete(Barrier& barrier);
  void stop_deadlocked();
  Written find_whether_written(uint32_t variable);

  Core& core_;
  const Code& kernel_;
  std::vector<Warp> warps_;
  std::vector<std::byte> shared_;
  std::vector<Written> written_;
  bool only_reads_shared_ = false;
  analysis::BlockOrder order_;
  std::array<Barrier, kBarriers> barriers_{};
  uint32_t barriers_used_ = 0;
  uint32_t live_warps_ = 0, exited_ = 0;
  uint64_t turn_ = 0, linear_index_ = 0;
  device::Dim3 index_;
  int64_t clock_origin_ = 0;
  analysis::Tag first_tag_ = 0;
  uint32_t first_generation_ = 0;
};

}  // namespace warplab::emulator
