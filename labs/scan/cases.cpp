#include <warplab/lab.hpp>

#include "scan.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t n = c.parameter("n");
  const auto in = c.input<unsigned>("in", n);
  const auto out = c.output<unsigned>("out", n);
  c.job(in.bytes(), out.bytes());
  c.call<decltype(scan)>(in, out, n);
  if (only_timed) return;

  unsigned sum = 0;
  for (int64_t i = 0; i < n; ++i) {
    // The smallest cases can be added up by eye. The others wrap around.
    if (n < 64) in[i] = static_cast<unsigned>(c.random_integer(1, 99));
    out[i] = sum += in[i];
  }
}
