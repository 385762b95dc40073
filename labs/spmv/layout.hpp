#pragma once

#include <stdint.h>

/// Where a case's matrix has its entries. The counts depend on that, so it is the same for every student, and only the
/// values are seeded.
class Layout {
 public:
  explicit Layout(int64_t n) : n_(n) {}

  /// Most rows are about `typical` long, one in 64 is 16 times that, and a few are far longer still.
  void fill_row_starts(int64_t typical, int64_t longest, int64_t percent_empty, int* row_starts) {
    row_starts[0] = 0;
    for (int64_t row = 0; row < n_; ++row) {
      int64_t length = between(1, 2 * typical - 1);
      if (between(1, 64) == 1) length *= 16;
      if (between(1, 100) <= percent_empty) length = 0;
      // The speed is estimated from a few blocks, and the first is always one of them. It must meet a long row,
      // whichever end it starts from. Matrices that are mostly empty keep their empty ends.
      if (percent_empty < 50 && (row == 0 || row == n_ - 1)) length = longest;
      if (row == n_ / 3 || row == n_ / 3 + 1) length = (longest + 1) / 2;
      row_starts[row + 1] = static_cast<int>(row_starts[row] + least(length, longest));
    }
  }

  /// A row's columns rise in small steps, from somewhere near the diagonal.
  void fill_columns(const int* row_starts, int* columns) {
    for (int64_t row = 0; row < n_; ++row) {
      const int64_t start = row_starts[row], length = row_starts[row + 1] - start;
      if (length == 0) continue;
      const int64_t step = least(8, n_ / length), span = step * length, near = row - span / 4;
      int64_t column = least(between(near < 1024 ? 0 : near - 1024, near < 0 ? 1024 : near + 1024), n_ - span) - 1;
      for (int64_t i = 0; i < length; ++i) columns[start + i] = static_cast<int>(column += between(1, step));
    }
  }

 private:
  static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

  int64_t between(int64_t low, int64_t high) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return low + static_cast<int64_t>((state_ >> 32) * static_cast<uint64_t>(high - low + 1) >> 32);
  }

  int64_t n_;
  uint64_t state_ = 1;
};
