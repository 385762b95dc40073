// Uses every call of the author's API.
#include <warplab/lab.hpp>

#include "blend.hpp"

void warplab::make_case(Case& c) {
  const int64_t rows = c.parameter("rows"), cols = c.parameter("cols");
  const auto gain = static_cast<float>(c.random_real(2, 3));

  const Buffer<float> signal = c.input<float>("signal", rows * cols, Halo{1});
  for (float& value : signal) value = static_cast<float>(c.random_integer(1, 1000));
  const auto pairs = c.input<Pair>("pairs", signal.size());
  for (Pair& pair : pairs) pair.step = static_cast<int>(c.random_integer(1, 9));
  const auto tally = c.input<int>("tally", signal.size());
  for (int& value : tally) value /= 2;

  const auto smooth = c.output<float>("smooth", Shape{rows, cols});
  const auto total = c.zeroed_output<unsigned>("total", 1);
  const auto tally_after = c.expect(tally);
  for (int64_t i = 0; i < smooth.size(); ++i) {
    smooth[i] = gain * (signal[i - 1] + signal[i + 1]);
    tally_after[i] += pairs[i].step;
    total[0] += pairs[i].weight;
  }
  c.tolerate(smooth, 1e-5, 1e-6);

  c.job(signal.bytes() + pairs.bytes() + tally.bytes(), smooth.bytes() + tally.bytes());
  c.call<decltype(blend)>(signal, pairs, smooth, tally, total, rows, cols, gain);
}
