#include <initializer_list>
#include <warplab/lab.hpp>

#include "bug-hunt.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t rows = c.parameter("rows"), depth = c.parameter("depth"), cols = c.parameter("cols");
  const auto in = c.input<float>("in", {rows, depth}), weights = c.input<float>("weights", {depth, cols});
  const auto bias = c.input<float>("bias", cols);
  const auto out = c.output<float>("out", {rows, cols});
  c.job(in.bytes() + weights.bytes() + bias.bytes(), out.bytes());
  c.call<decltype(layer)>(in, weights, bias, out, rows, depth, cols);
  if (only_timed) return;

  // Small whole numbers, so that every order of adding gives the same bits. None is 0, so each one matters.
  for (const Buffer<float>& input : {in, weights, bias}) {
    for (float& value : input) value = static_cast<float>(c.random_integer(1, 9) * (c.random_integer(0, 1) ? 1 : -1));
  }
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t col = 0; col < cols; ++col) {
      float sum = bias[col];
      for (int64_t k = 0; k < depth; ++k) sum += in[row * depth + k] * weights[k * cols + col];
      out[row * cols + col] = sum;
    }
  }
}
