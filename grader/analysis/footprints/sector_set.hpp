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

  void add(const Shape& shape, uint64_t base) {
    uint64_t* words = words_.data<uint64_t>();
    for (const Run run : shape.runs()) {
      const uint64_t start = base + shape.offset_of(run.lane);
      const uint64_t first = start / device::kSectorBytes;
      const uint64_t last = (start + (run.repeated ? 1 : run.lanes) * shape.width - 1) / device::kSectorBytes;
      const uint64_t bits = (uint64_t{2} << (last - first)) - 1;
      words[first / 64] |= bits << first % 64;
      if (last / 64 != first / 64) words[last / 64] |= bits >> (64 - first % 64);
    }
    begin_ = std::min(begin_, (base + shape.low) / kBytesAWord);
    end_ = std::max(end_, (base + shape.high) / kBytesAWord + 1);
  }

  void merge(const SectorSet& other) {
    for (uint64_t i = other.begin_; i < other.end_; ++i) words_.data<uint64_t>()[i] |= other.words_.data<uint64_t>()[i];
    begin_ = std::min(begin_, other.begin_);
    end_ = std::max(end_, other.end_);
  }

  /// The sectors in both sets, as `visit(sector)`, until it returns true.
  template <class Visit>
  bool any_in_both(const SectorSet& other, Visit visit) const {
    for (uint64_t i = std::max(begin_, other.begin_); i < std::min(end_, other.end_); ++i) {
      for (uint64_t both = words_.data<uint64_t>()[i] & other.words_.data<uint64_t>()[i]; both; both &= both - 1) {
        if (visit(i * 64 + std::countr_zero(both))) return true;
      }
    }
    return false;
  }

  /// Empties the set, and returns how many it held.
  uint64_t take_count() {
    uint64_t count = 0;
    for (uint64_t i = begin_; i < end_; ++i) count += std::popcount(std::exchange(words_.data<uint64_t>()[i], 0));
    begin_ = UINT64_MAX;
    end_ = 0;
    return count;
  }

 private:
  static constexpr uint64_t kBytesAWord = 64 * device::kSectorBytes;

  ZeroPages words_;
  uint64_t begin_ = UINT64_MAX, end_ = 0;  ///< The words that may be other than 0.
};

}  // namespace warplab::analysis
