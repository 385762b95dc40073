#include <math.h>

#include <warplab/lab.hpp>

#include "softmax.hpp"

namespace {

/// A row's values lie within 2 of its level, but for one peak.
void make_row(warplab::Case& c, int64_t number, float* row, int64_t cols) {
  // At the second level expf overflows, and at the third it gives 0.
  constexpr double kLevels[] = {0, 300, -300};
  const double level = kLevels[number % 3];
  for (int64_t col = 0; col < cols; ++col) row[col] = static_cast<float>(level + c.random_real(-2, 2));

  // A low peak is about half of the sum, so that even in a long row a sum that drops it is far off. A high one
  // overflows unless the maximum has found it. Both come at the row's end, at its start and anywhere.
  const bool high = number % 4 == 3;
  const int64_t places[] = {cols - 1, c.random_integer(0, cols - 1), 0, cols - 1, c.random_integer(0, cols - 1)};
  row[places[number % 5]] = static_cast<float>(level + (high ? 150 : log(2.0 * static_cast<double>(cols))));
}

}  // namespace

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t rows = c.parameter("rows"), cols = c.parameter("cols");
  const auto in = c.input<float>("in", {rows, cols});
  const auto out = c.output<float>("out", {rows, cols});
  c.job(in.bytes(), out.bytes());
  c.call<decltype(softmax)>(in, out, rows, cols);
  // Room for `__expf`, and for one thread that adds up the longest row.
  c.tolerate(out, /*relative=*/1e-4, /*absolute=*/1e-30);
  if (only_timed) return;

  for (int64_t row = 0; row < rows; ++row) {
    float *from = &in[row * cols], *to = &out[row * cols];
    make_row(c, row, from, cols);
    float largest = from[0];
    for (int64_t col = 0; col < cols; ++col) largest = from[col] > largest ? from[col] : largest;
    double sum = 0;
    for (int64_t col = 0; col < cols; ++col) sum += to[col] = expf(from[col] - largest);
    for (int64_t col = 0; col < cols; ++col) to[col] = static_cast<float>(to[col] / sum);
  }
}
