#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace warplab::timing {

/// What went between L2 and DRAM for one buffer.
struct DramTraffic {
  double read_bytes = 0, write_bytes = 0;
  /// Sectors that blocks had to wait for DRAM for. Blocks that want one at about the same time all wait.
  double late_sectors = 0;
  /// The sum over moments of their late sectors times the share that those are. Over `late_sectors`, it is how much of
  /// what is read is late while any is.
  double lateness = 0;
  /// Bytes that DRAM moves for nothing, as it moves 64 at a time: in filling sectors, and in writing them.
  double idle_fill_bytes = 0, idle_write_bytes = 0;
  double lone_reads = 0;     ///< Of 64 bytes, by scattered requests.
  double fills = 0;          ///< Sectors that were written in part, and so had to be read first.
  double lone_writes = 0;    ///< Those among them that scattered requests wrote.
  double touched_bytes = 0;  ///< Touched at all, in pieces of 64.
  double dirtied_bytes = 0;  ///< Those of `write_bytes`, and those that were still in the cache at the end.
};

/// Follows a share of all lines through the L2, chosen by address so that every use of a chosen line is seen.
///
/// The emulator runs blocks one after another, and a card runs a wave of them at once. So each use is given a moment in
/// the card's time, and the cache is simulated afterwards in that order. The share halves whenever too much is held,
/// which leaves the same sample in whatever order the uses came.
class LineSample {
 public:
  struct Use {
    uint64_t line = 0;
    uint64_t moment = 0;
    uint64_t block = 0;
    uint32_t buffer = 0;
    bool reads = false, writes = false;
    bool scattered = false;           ///< The lanes of its request lie far apart, and so in different rows of DRAM.
    std::array<uint32_t, 4> bytes{};  ///< For each sector, a bit for each byte.
  };

  /// A sweep that misses seven times in ten runs at a speed halfway between L2's and DRAM's, which is what a card's
  /// `l2_sweep_share` finds. In the cache of `simulate`, that sweep is this many times as large as the cache.
  static constexpr double kHalfSpeedSweep = 1.3;

  /// Starts with one line in `2^shift`.
  explicit LineSample(uint32_t shift = 0) : limit_(UINT32_MAX >> shift) {}

  bool follows(uint64_t line) const { return hash(line) <= limit_; }
  /// The line must be one that it follows.
  void add(const Use& use);
  void merge(LineSample& other);

  /// By buffer, scaled up to all lines. The cache starts empty, and makes room by dropping the least
  /// recently used of a few lines that it picks at random.
  std::vector<DramTraffic> simulate(double cache_bytes) const;

  /// What befell one line at one moment.
  struct Entry {
    uint64_t moment = 0, line = 0;
    uint32_t buffer = 0;
    bool scattered = false;
    std::array<uint32_t, 4> written{};  ///< For each sector, a bit for each byte.
    std::array<uint32_t, 4> readers{};  ///< Blocks.
    std::array<uint32_t, 4> last_reader{};
  };

 private:
  /// Multiples of the golden ratio spread any evenly spaced lines evenly.
  static uint32_t hash(uint64_t line) { return static_cast<uint32_t>(line) * 0x9e3779b9U; }
  Entry& entry_of(uint64_t moment, uint64_t line);
  uint32_t& slot_of(uint64_t moment, uint64_t line);
  void index(size_t slots);
  void thin();

  uint32_t limit_;
  std::vector<Entry> entries_;
  std::vector<uint32_t> slots_;  ///< A hash table of one more than each entry's index.
};

}  // namespace warplab::timing
