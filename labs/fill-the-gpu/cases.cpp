#include <warplab/lab.hpp>

#include "fill-the-gpu.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t n = c.parameter("n");
  const auto in = c.input<unsigned>("in", n);
  const auto total = c.zeroed_output<unsigned>("total", 1);
  c.job(in.bytes(), total.bytes());
  c.call<decltype(sum)>(in, n, total);
  if (only_timed) return;

  unsigned expected = 0;
  for (const unsigned value : in) expected += value;
  total[0] = expected;
}
