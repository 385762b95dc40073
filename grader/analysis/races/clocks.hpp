#pragma once

#include <cstdint>
#include <vector>

#include "grader/analysis/access.hpp"

namespace warplab::analysis {

/// It ticks whenever another warp gets to run, and at each synchronisation.
using Time = uint64_t;

/// How much of one warp's past is meant: what every lane did before `all`, and what `lanes` did before `some`.
struct Past {
  Time all = 0, some = 0;
  Mask lanes = 0;

  bool covers(int lane, Time time) const { return time < all || (time < some && has_lane(lanes, lane)); }
  bool operator==(const Past&) const = default;
};

/// A vector clock, which maps keys to Pasts. It never changes, and is only a handle into its Clocks. 0 is the empty
/// one.
using Clock = uint32_t;

/// Makes and reads Clocks. A launch has thousands of warps whose clocks differ in a few keys, so each is a Patricia
/// tree that shares all that it can with those it was made from, and a join looks only at where two differ.
class Clocks {
 public:
  Clock single(uint64_t key, Past past);
  /// All that either has. Where three sets of lanes meet at one key, the oldest is rounded up to the whole warp.
  Clock join(Clock a, Clock b) { return a == b || b == 0 ? a : a == 0 ? b : join_distinct(a, b); }
  Past find(Clock clock, uint64_t key) const;

  /// Nothing is freed but by starting afresh, so the owner watches this.
  size_t size() const { return nodes_.size(); }

 private:
  struct Node {
    uint64_t key = 0;  ///< A leaf's key. A fork's keys all agree with this above its bit.
    uint64_t bit = 0;  ///< Where a fork's two sides first differ; 0 for a leaf.
    Clock low = 0, high = 0;
    Past past;
  };

  struct Joined {
    Clock a = 0, b = 0, result = 0;
  };

  Clock add(const Node& node);
  Clock join_distinct(Clock a, Clock b);
  Clock join_nodes(Clock a, Clock b);

  std::vector<Node> nodes_;     ///< Clock c is at c - 1.
  std::vector<Joined> joined_;  ///< A cache. After a grid-wide barrier, every block makes nearly the same join.
};

}  // namespace warplab::analysis
