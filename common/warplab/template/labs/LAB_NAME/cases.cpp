#include <warplab/lab.hpp>

#include "LAB_NAME.hpp"

void warplab::make_case(Case& c) {
  const int64_t n = c.parameter("n");
  const float factor = c.random_real(2, 3);

  const auto in = c.input<float>("in", n);
  for (float& value : in) value = c.random_real(-1000, 1000);

  const auto out = c.output<float>("out", n);
  for (int64_t i = 0; i < n; ++i) out[i] = factor * in[i];
  c.tolerate(out, /*relative=*/1e-6, /*absolute=*/0);

  c.job(in.bytes(), out.bytes());
  c.call<decltype(LAB_FUNCTION)>(in, out, n, factor);
}
