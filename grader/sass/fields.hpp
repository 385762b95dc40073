#pragma once

#include "grader/sass/instruction.hpp"

namespace warplab::sass {

/// Bits `first` to `first + count - 1`, which lie in one half.
inline uint64_t field(const Encoding& encoding, int first, int count) {
  return encoding[first / 64] >> first % 64 & ((uint64_t{1} << count) - 1);
}

}  // namespace warplab::sass
