#include <warplab/lab.hpp>

#include "convolution.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t rows = c.parameter("rows"), cols = c.parameter("cols");
  const auto in = c.input<float>("in", {rows, cols});
  const auto filter = c.host_input<float>("host_filter", {7, 7});
  const auto out = c.output<float>("out", {rows, cols});
  c.job(in.bytes(), out.bytes());
  c.call<decltype(convolve)>(in, filter, out, rows, cols);

  // No product is under 0.25, so a term that is dropped shows. Rounding, in any order, stays under 49 * 49 / 2^25.
  const auto term = [&] {
    const double value = c.random_real(-0.5, 0.5);
    return static_cast<float>(value + (value < 0 ? -0.5 : 0.5));
  };
  c.tolerate(out, /*relative=*/0, /*absolute=*/1e-4);
  for (float& weight : filter) weight = term();
  if (only_timed) return;

  // A large image would take the host seconds. So its rows repeat, with a period that is no tile's height.
  const int64_t period = in.size() > 1'000'000 ? 61 : rows;
  for (int64_t i = 0; i < in.size(); ++i) in[i] = i < period * cols ? term() : in[i - period * cols];
  const float *pixels = in.begin(), *weights = filter.begin();
  for (int64_t row = 0; row < rows; ++row) {
    if (row >= period + 3 && row < rows - 3) {
      for (int64_t i = row * cols; i < (row + 1) * cols; ++i) out[i] = out[i - period * cols];
      continue;
    }
    const int64_t first_i = row < 3 ? 3 - row : 0, end_i = rows - row < 4 ? rows - row + 3 : 7;
    for (int64_t col = 0; col < cols; ++col) {
      const int64_t first_j = col < 3 ? 3 - col : 0, end_j = cols - col < 4 ? cols - col + 3 : 7;
      double sum = 0;
      for (int64_t i = first_i; i < end_i; ++i) {
        for (int64_t j = first_j; j < end_j; ++j) {
          sum += static_cast<double>(weights[7 * i + j]) * pixels[(row + i - 3) * cols + col + j - 3];
        }
      }
      out[row * cols + col] = static_cast<float>(sum);
    }
  }
}
