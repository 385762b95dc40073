#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "grader/device/launch.hpp"

namespace warplab::timing {

/// A multiprocessor's L1: room is taken a line at a time, and filled a sector at a time.
class L1Cache {
 public:
  struct Line {
    uint64_t tag = ~uint64_t{0};
    uint64_t used = 0;
    double arrives = 0;  ///< When the last sector that was asked for comes from L2.
    uint32_t valid = 0;
  };

  explicit L1Cache(uint64_t bytes)
      : sets_(std::max<uint64_t>(1, bytes / device::kLineBytes / kWays)), lines_(sets_ * kWays) {}

  /// If it is not there, it takes the place of the one in its set that was used longest ago.
  Line& find(uint64_t tag) {
    Line* const set = &lines_[(tag * 0x9e3779b97f4a7c15 >> 32) * sets_ / (uint64_t{1} << 32) * kWays];
    Line* line = std::find_if(set, set + kWays, [&](const Line& way) { return way.tag == tag; });
    if (line == set + kWays) {
      line = std::min_element(set, set + kWays, [](const Line& a, const Line& b) { return a.used < b.used; });
      *line = {tag};
    }
    line->used = ++uses_;
    return *line;
  }

 private:
  static constexpr uint64_t kWays = 16;

  uint64_t sets_;
  std::vector<Line> lines_;
  uint64_t uses_ = 0;
};

}  // namespace warplab::timing
