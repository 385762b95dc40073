#include "grader/analysis/byte_set.hpp"

#include <bit>

namespace warplab::analysis {

uint64_t* ByteSet::words() {
  if (!bits_) bits_ = ZeroPages((size_ / 64 + 1) * sizeof(uint64_t));
  return bits_.data<uint64_t>();
}

void ByteSet::add_bits(uint64_t begin, uint64_t end) {
  if (begin == end) return;
  uint64_t* const bits = words();
  const uint64_t first = begin / 64, last = (end - 1) / 64;
  const uint64_t head = UINT64_MAX << begin % 64, tail = UINT64_MAX >> (63 - (end - 1) % 64);
  for (uint64_t i = first; i <= last; ++i)
    bits[i] |= (i == first ? head : UINT64_MAX) & (i == last ? tail : UINT64_MAX);
  first_word_ = std::min(first_word_, first);
  end_word_ = std::max(end_word_, last + 1);
}

void ByteSet::take(ByteSet& other) {
  prefix_ = std::max(prefix_, other.prefix_);
  if (other.bits_) {
    uint64_t* const bits = words();
    for (uint64_t i = other.first_word_; i < other.end_word_; ++i) bits[i] |= other.words()[i];
    first_word_ = std::min(first_word_, other.first_word_);
    end_word_ = std::max(end_word_, other.end_word_);
  }
  other.clear();
  for (int run = 1; bits_ && run != 0 && !is_full(); prefix_ += run) {
    run = std::countr_one(words()[prefix_ / 64] >> prefix_ % 64);
  }
  if (!is_full()) return;
  *this = ByteSet(size_);
  prefix_ = size_;
}

void ByteSet::clear() {
  if (first_word_ < end_word_) std::fill(words() + first_word_, words() + end_word_, 0);
  prefix_ = end_word_ = 0;
  first_word_ = UINT64_MAX;
}

}  // namespace warplab::analysis
