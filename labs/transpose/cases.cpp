#include <warplab/lab.hpp>

#include "transpose.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t rows = c.parameter("rows"), cols = c.parameter("cols");
  const auto in = c.input<int>("in", {rows, cols});
  const auto out = c.output<int>("out", {cols, rows});
  c.job(in.bytes(), out.bytes());
  c.call<decltype(transpose)>(in, out, rows, cols);
  if (only_timed) return;

  for (int64_t col = 0; col < cols; ++col) {
    for (int64_t row = 0; row < rows; ++row) out[col * rows + row] = in[row * cols + col];
  }
}
