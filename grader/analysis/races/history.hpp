#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "grader/analysis/access_site.hpp"
#include "grader/analysis/races/ordering.hpp"

namespace warplab::analysis {

/// One instruction of one warp, however often it ran at one Time.
struct Record {
  Time time = 0;
  uint32_t block = 0;
  uint32_t site : 24 = 0;
  uint32_t warp : 6 = 0;
  uint32_t role_bits : 2 = 0;

  Role role() const { return static_cast<Role>(role_bits); }
  Moment moment() const { return {time, block, static_cast<uint8_t>(warp)}; }
};

/// A Record's number and a lane, in 32 bits. Tags only grow, so one comparison tells whether an access is old enough
/// not to matter, and nothing is cleared at a barrier or a launch.
using Tag = uint32_t;

/// The recent accesses to one space: global memory since the launch began, or a block's shared memory since its last
/// barrier.
class History {
 public:
  struct Mark {
    Tag tag = 0;
    uint32_t generation = 0;
  };

  /// All so far is ordered before all to come.
  void settle() {
    floor_ = own_ = next_;
    records_.clear();
  }

  /// Another warp runs from here on.
  void switch_warp() { own_ = next(); }

  /// The tag of the record's lane 0.
  Tag add(const Record& record) {
    // To bound memory, a very long launch forgets its past: races across that point go unseen.
    if (records_.size() == kMostRecords) settle();
    if (next() >= kLastTag) {
      *this = History(generation_ + 1);
    }
    records_.push_back(record);
    return std::exchange(next_, next_ + kWarpSize);
  }

  const Record& operator[](Tag tag) const { return records_[(tag - floor_) / kWarpSize]; }
  Tag next() const { return next_; }
  /// Tags below this are settled.
  Tag floor() const { return floor_; }
  /// Tags from this on are the running warp's.
  Tag own() const { return own_; }
  /// Changes when tags start again from the bottom, and all that are stored must be wiped.
  uint32_t generation() const { return generation_; }

  Mark mark() const { return {next(), generation_}; }
  /// What came after the mark has tags from this on; 0 if tags have started again since.
  Tag since(Mark mark) const { return mark.generation == generation_ ? mark.tag : 0; }

  explicit History(uint32_t generation = 0) : generation_(generation) {}

 private:
  static constexpr size_t kMostRecords = size_t{1} << 22;
  // Tags stay below 2^31, as vector units compare signed numbers.
  static constexpr Tag kLastTag = (Tag{1} << 31) - 2 * kWarpSize;

  std::vector<Record> records_;
  Tag floor_ = kWarpSize, own_ = kWarpSize, next_ = kWarpSize;
  uint32_t generation_;
};

}  // namespace warplab::analysis
