#include <warplab/lab.hpp>

#include "reduce.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t n = c.parameter("n");
  const auto a = c.input<float>("a", n), b = c.input<float>("b", n);
  const auto result = c.output<float>("result", 1);
  c.job(a.bytes() + b.bytes(), result.bytes());
  c.call<decltype(dot)>(a, b, n, result);
  if (only_timed) return;

  // In a long sum, rounding could hide a dropped product. So long inputs are whole numbers, whose partial sums stay far
  // below 2^24 and are exact. Short ones use every bit of a float, which catches arithmetic in less precision.
  const bool whole = n > 600;
  const auto draw = [&] {
    const double sign = 2.0 * static_cast<double>(c.random_integer(0, 1)) - 1;
    return static_cast<float>(sign * (whole ? static_cast<double>(c.random_integer(1, 8)) : c.random_real(1, 2)));
  };
  double sum = 0, magnitude = 0;
  for (int64_t i = 0; i < n; ++i) {
    a[i] = draw();
    b[i] = draw();
    const double product = static_cast<double>(a[i]) * b[i];
    sum += product;
    magnitude += product < 0 ? -product : product;
  }
  result[0] = static_cast<float>(sum);
  // Twice what the worst order of adding can lose, and still less than the smallest product, which is 1.
  c.tolerate(result, 0, whole ? 0.5 : static_cast<double>(n + 1) * 0x1p-23 * magnitude);
}
