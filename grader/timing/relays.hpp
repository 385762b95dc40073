#pragma once

#include <cstdint>
#include <unordered_map>

namespace warplab::timing {

/// Finds blocks that wait at flags for earlier ones. The emulator never sees them wait, as those have already ended.
///
/// In a *relay*, each block waits before it gives any signal of its own, so a card takes them one at a time. A block
/// that *looks back*, as in a scan of one pass, signals first. Then it goes back through the flags of earlier blocks
/// to one that has finished, and signals again.
class Relays {
 public:
  /// What is known of one block while it runs.
  struct Block {
    uint64_t turn = 0;
    uint64_t legs = 0;           ///< Hand-overs that lead up to it.
    uint32_t waiting_warps = 0;  ///< A bit for each warp that is held up by those.
    bool has_signalled = false;
    uint32_t window = 0;  ///< How many flags it looks back at in one request. 0 if it does not look back.
    bool fenced = false;  ///< Since it began to look back.
    bool finished = false;

    void pass_barrier() { waiting_warps = waiting_warps == 0 ? 0 : ~0U; }
    void pass_fence() { fenced = window > 0; }
  };

  /// One of the `lanes` of a request reads a flag, and `swaps` if it does so as one takes a lock. True if the block
  /// could be held up there.
  bool wait(Block& block, uint32_t warp, uint64_t address, uint32_t lanes, bool swaps);
  /// The warp makes a volatile store, or an atomic whose result it does not use.
  void signal(Block& block, uint32_t warp, uint64_t address);

  /// The hand-overs of the longest relay.
  uint64_t legs() const { return legs_; }
  uint64_t blocks_looking_back() const { return blocks_looking_back_; }
  /// How many flags they read at once.
  uint32_t window() const { return last_to_look_back_.window; }
  /// How long so many blocks that start together take to look back with such a window, in the time of a leg.
  double legs_of_look_back(uint64_t blocks, uint32_t window) const;

 private:
  struct Flag {
    uint64_t turn = 0, legs = 0;  ///< Of the last block to write it.
    bool reused = false;          ///< Another block wrote it before.
  };

  std::unordered_map<uint64_t, Flag> flags_;  ///< By address.
  uint64_t legs_ = 0, blocks_looking_back_ = 0;
  Block last_to_look_back_;
};

}  // namespace warplab::timing
