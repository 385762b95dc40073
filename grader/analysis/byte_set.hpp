#pragma once

#include <algorithm>
#include <cstdint>

#include "grader/analysis/zero_pages.hpp"

namespace warplab::analysis {

/// Some of a buffer's bytes, by offset. Filling it from the start, as an upload does, takes no memory.
class ByteSet {
 public:
  explicit ByteSet(uint64_t size = 0) : size_(size) {}

  /// Both may say no although it has them all.
  bool has_all_below(uint64_t offset) const { return prefix_ >= offset; }
  bool is_full() const { return has_all_below(size_); }
  /// Whether it has any byte of an access that does not cross a multiple of 64.
  bool has_any(uint64_t offset, uint32_t width) const {
    return offset < prefix_ ||
           (bits_ && bits_.data<uint64_t>()[offset / 64] >> offset % 64 & ((uint64_t{1} << width) - 1));
  }

  void add(uint64_t offset, uint64_t size) {
    if (offset <= prefix_) {
      prefix_ = std::max(prefix_, offset + size);
    } else {
      add_bits(offset, offset + size);
    }
  }
  /// Adds all of another set of the same size, and empties that.
  void take(ByteSet& other);
  void clear();

 private:
  void add_bits(uint64_t begin, uint64_t end);
  uint64_t* words();

  uint64_t size_;
  uint64_t prefix_ = 0;  ///< It has every byte below this, whatever the bits say.
  ZeroPages bits_;
  uint64_t first_word_ = UINT64_MAX, end_word_ = 0;  ///< The words that may be other than 0.
};

}  // namespace warplab::analysis
