#pragma once

#include <algorithm>
#include <cstdint>

#include "grader/analysis/shape.hpp"
#include "grader/analysis/zero_pages.hpp"

namespace warplab::analysis {

/// Which sectors of a buffer were touched. Offsets count from a sector boundary.
class SectorSet {
 public:
  explicit SectorSet(uint64_t bytes) : words_(bytes / device::kSectorBytes / 8 + 16) {}

  [[gnu::always_inline]] void add(const Shape& shape, uint64_t base) {
    const uint64_t low = base + shape.low, high = base + shape.high + shape.width - 1;
    shape.run_count == 1 ? add_run(low, high) : add_runs(shape, base);
    low_ = std::min(low_, low);
    high_ = std::max(high_, high);
  }

  /// The same shape `count` times, each `step` bytes after the last.
  void add_series(const Shape& shape, uint64_t base, int64_t step, uint64_t count) {
    const uint64_t last = base + (count - 1) * step;
    add(shape, base);
    add(shape, last);
    if (shape.low != shape.high) {
      for (; base != last; base += step) add_runs(shape, base);
      return;
    }
    // One sector each time. A word is written only when the series leaves it.
    for (uint64_t bits = 0; base != last; base += step) {
      const uint64_t word = base / kBytesAWord;
      bits |= uint64_t{1} << base / device::kSectorBytes % 64;
      if ((base + step) / kBytesAWord != word || base + step == last)
        words_.data<uint64_t>()[word] |= std::exchange(bits, 0);
    }
  }

  void merge(const SectorSet& other) {
    for (uint64_t i = other.first_word(); i < other.end_word(); ++i)
      words_.data<uint64_t>()[i] |= other.words_.data<uint64_t>()[i];
    low_ = std::min(low_, other.low_);
    high_ = std::max(high_, other.high_);
  }

  /// The sectors in both sets, as `visit(sector)`, until it returns true.
  template <class Visit>
  bool any_in_both(const SectorSet& other, Visit visit) const {
    for (uint64_t i = std::max(first_word(), other.first_word()); i < std::min(end_word(), other.end_word()); ++i) {
      for (uint64_t both = words_.data<uint64_t>()[i] & other.words_.data<uint64_t>()[i]; both; both &= both - 1) {
        if (visit(i * 64 + std::countr_zero(both))) return true;
      }
    }
    return false;
  }

  /// The lowest and the highest byte that was touched, unless the set is empty.
  uint64_t low() const { return low_; }
  uint64_t high() const { return high_; }

  /// Empties the set, and returns how many it held.
  uint64_t take_count() {
    uint64_t count = 0;
    for (uint64_t i = first_word(); i < end_word(); ++i)
      count += std::popcount(std::exchange(words_.data<uint64_t>()[i], 0));
    low_ = UINT64_MAX;
    high_ = 0;
    return count;
  }

 private:
  static constexpr uint64_t kBytesAWord = 64 * device::kSectorBytes;

  void add_run(uint64_t first_byte, uint64_t last_byte) {
    uint64_t* words = words_.data<uint64_t>();
    const uint64_t first = first_byte / device::kSectorBytes, last = last_byte / device::kSectorBytes;
    const uint64_t bits = (uint64_t{2} << (last - first)) - 1;
    words[first / 64] |= bits << first % 64;
    if (last / 64 != first / 64) words[last / 64] |= bits >> (64 - first % 64);
  }

  [[gnu::noinline]] void add_runs(const Shape& shape, uint64_t base) {
    for (const Run run : shape.runs()) {
      const uint64_t start = base + shape.offsets[run.lane];
      add_run(start, start + uint64_t{run.repeated ? 1U : run.lanes} * shape.width - 1);
    }
  }

  /// The words that may be other than 0.
  uint64_t first_word() const { return low_ / kBytesAWord; }
  uint64_t end_word() const { return high_ / kBytesAWord + 1; }

  ZeroPages words_;
  uint64_t low_ = UINT64_MAX, high_ = 0;
};

}  // namespace warplab::analysis
