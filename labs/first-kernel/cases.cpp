#include <warplab/lab.hpp>

#include "first-kernel.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t n = c.parameter("n");
  const auto a = c.input<float>("a", n), b = c.input<float>("b", n);
  const auto out = c.output<float>("out", n);
  c.job(a.bytes() + b.bytes(), out.bytes());
  c.call<decltype(add)>(a, b, out, n);
  if (only_timed) return;

  // Quarters, which are easy to add in one's head and leave nothing to round.
  for (int64_t i = 0; i < n; ++i) {
    a[i] = static_cast<float>(c.random_integer(-4000, 4000)) / 4;
    b[i] = static_cast<float>(c.random_integer(-4000, 4000)) / 4;
    out[i] = a[i] + b[i];
  }
}
