#include <warplab/lab.hpp>

#include "ways.hpp"

void warplab::make_case(Case& c) {
  const int64_t n = c.parameter("n");
  const auto in = c.input<int>("in", n);
  const auto out = c.output<int>("out", n);
  c.job(in.bytes(), out.bytes());
  c.call<decltype(run)>(in, out, n, c.parameter("way"));
  for (int64_t i = 0; i < n; ++i) out[i] = in[i] = static_cast<int>(c.random_integer(0, n - 1));
}
