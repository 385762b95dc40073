#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "grader/device/launch_report.hpp"

namespace warplab::analysis {

/// Starts blocks in order, each as soon as one of the card's slots is free. It may be told of them in any order, and
/// keeps only those that it is told of before their turn.
class Timetable {
 public:
  explicit Timetable(uint64_t slots = 1) : slots_(slots) {}

  void add(uint64_t turn, uint32_t duration);
  /// Takes over the blocks of a timetable that was never told of the first.
  void merge(Timetable& other);
  /// All but `requests`. Blocks that it was never told of are left out.
  device::Fill finish();

 private:
  /// Neighbouring blocks that last equally long.
  struct Stretch {
    uint64_t first = 0;
    uint32_t count = 0, duration = 0;

    bool operator>(const Stretch& other) const { return first > other.first; }
  };

  template <class T>
  using LeastFirst = std::priority_queue<T, std::vector<T>, std::greater<>>;

  void close_stretch();
  void start(const Stretch& stretch);

  uint64_t slots_;
  uint64_t next_turn_ = 0;
  Stretch latest_;
  LeastFirst<Stretch> early_;
  /// A slot is refilled the moment it is free, so each is busy from time 0 until its last block ends.
  LeastFirst<uint64_t> busy_until_;
  device::Fill fill_;
};

}  // namespace warplab::analysis
