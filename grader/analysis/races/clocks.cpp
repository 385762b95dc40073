#include "grader/analysis/races/clocks.hpp"

#include <algorithm>
#include <bit>

namespace warplab::analysis {
namespace {

constexpr size_t kJoinsRemembered = 1 << 12;

Past union_of(Past older, Past newer) {
  if (older.some > newer.some) std::swap(older, newer);
  Past both{std::max(older.all, newer.all), newer.some, newer.lanes};
  if (older.some == newer.some) {
    both.lanes |= older.lanes;
  } else if (older.lanes & ~newer.lanes) {
    both.all = std::max(both.all, older.some);
  }
  return both;
}

}  // namespace

Clock Clocks::add(const Node& node) {
  nodes_.push_back(node);
  return static_cast<Clock>(nodes_.size());
}

Clock Clocks::single(uint64_t key, Past past) { return add({.key = key, .past = past}); }

Past Clocks::find(Clock clock, uint64_t key) const {
  if (clock == 0) return {};
  const Node* node = &nodes_[clock - 1];
  while (node->bit != 0) node = &nodes_[(key & node->bit ? node->high : node->low) - 1];
  return node->key == key ? node->past : Past{};
}

Clock Clocks::join_distinct(Clock a, Clock b) {
  if (a < b) std::swap(a, b);
  joined_.resize(kJoinsRemembered);
  Joined& joined = joined_[(a * 2654435761U + b * 2246822519U) >> (32 - std::countr_zero(kJoinsRemembered))];
  if (joined.a == a && joined.b == b) return joined.result;
  const Clock result = join_nodes(a, b);
  joined = {a, b, result};
  return result;
}

Clock Clocks::join_nodes(Clock a, Clock b) {
  if (nodes_[a - 1].bit < nodes_[b - 1].bit) std::swap(a, b);
  const Node wide = nodes_[a - 1], other = nodes_[b - 1];
  if (const uint64_t bit = std::bit_floor(wide.key ^ other.key); bit > wide.bit) {
    return wide.key & bit ? add({wide.key, bit, b, a}) : add({wide.key, bit, a, b});
  }
  Node both = wide;
  if (wide.bit == 0) {
    both.past = union_of(wide.past, other.past);
  } else if (wide.bit == other.bit) {
    both.low = join(wide.low, other.low);
    both.high = join(wide.high, other.high);
  } else {
    Clock& side = other.key & wide.bit ? both.high : both.low;
    side = join(side, b);
  }
  const auto is = [&](const Node& node) {
    return both.low == node.low && both.high == node.high && both.past == node.past;
  };
  return is(wide) ? a : is(other) ? b : add(both);
}

}  // namespace warplab::analysis
