#include <warplab/lab.hpp>

#include "vector-sum.hpp"

void warplab::make_case(Case& c) {
  const int64_t n = c.parameter("n");
  const auto a = c.host_input<float>("a", n), b = c.host_input<float>("b", n);
  const auto sum = c.host_output<float>("sum", n);
  for (int64_t i = 0; i < n; ++i) {
    a[i] = static_cast<float>(c.random_real(-1000, 1000));
    b[i] = static_cast<float>(c.random_real(-1000, 1000));
    sum[i] = a[i] + b[i];
  }
  c.job(a.bytes() + b.bytes(), sum.bytes());
  c.call<decltype(vector_sum)>(a, b, sum, n);
}
