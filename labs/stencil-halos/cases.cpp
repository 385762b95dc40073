#include <warplab/lab.hpp>

#include "stencil-halos.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t n = c.parameter("n");
  const auto in = c.input<float>("in", n, Halo{3});
  const auto out = c.output<float>("out", n);
  c.job(in.bytes(), out.bytes());
  c.call<decltype(stencil)>(in, out, n);
  if (only_timed) return;

  // Multiples of 1/256 within 128: no partial sum needs more than a float's 24 bits, so none is rounded.
  for (float& value : in) value = static_cast<float>(c.random_integer(-128 * 256, 128 * 256)) / 256;
  for (int64_t i = 0; i < n; ++i) {
    float total = 0;
    for (int k = -3; k <= 3; ++k) total += static_cast<float>(k + 4) * in[i + k];
    out[i] = total;
  }
}
