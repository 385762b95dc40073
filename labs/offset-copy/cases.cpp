#include <warplab/lab.hpp>

#include "offset-copy.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t n = c.parameter("n"), offset = c.parameter("offset");
  const auto in = c.input<double>("in", offset + n);
  const auto out = c.output<double>("out", offset + n);
  c.job(8 * n, 8 * n);
  c.call<decltype(offset_copy)>(in, out, n, offset);
  if (only_timed) return;

  for (int64_t i = offset; i < offset + n; ++i) out[i] = in[i];
}
