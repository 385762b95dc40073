#include <warplab/lab.hpp>

#include "matmul.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t m = c.parameter("m"), k = c.parameter("k"), n = c.parameter("n");
  const auto a = c.input<float>("a", {m, k}), b = c.input<float>("b", {k, n});
  const auto product = c.output<float>("c", {m, n});
  c.job(a.bytes() + b.bytes(), product.bytes());
  c.call<decltype(matmul)>(a, b, product, m, k, n);
  // No term is under 0.25, which is over 30 times this at the largest k. Rounding takes a few hundredths of it.
  c.tolerate(product, /*relative=*/0, /*absolute=*/static_cast<double>(k) * 0x1p-19);
  if (only_timed) return;

  const auto factor = [&] {
    const double value = c.random_real(-0.5, 0.5);
    return static_cast<float>(value + (value < 0 ? -0.5 : 0.5));
  };
  for (float& value : a) value = factor();
  for (float& value : b) value = factor();

  // A large product would take the host seconds. So its rows repeat, with a period that is no tile's height.
  const int64_t period = m * k * n > 100'000'000 ? 61 : m;
  for (int64_t i = period * k; i < a.size(); ++i) a[i] = a[i - period * k];
  for (int64_t row = 0; row < m && row < period; ++row) {
    for (int64_t first = 0; first < n; first += 64) {
      const int64_t width = n - first < 64 ? n - first : 64;
      double sums[64] = {};
      for (int64_t i = 0; i < k; ++i) {
        const double from_a = a[row * k + i];
        const float* from_b = &b[i * n + first];
        for (int64_t j = 0; j < width; ++j) sums[j] += from_a * from_b[j];
      }
      for (int64_t j = 0; j < width; ++j) product[row * n + first + j] = static_cast<float>(sums[j]);
    }
  }
  for (int64_t i = period * n; i < product.size(); ++i) product[i] = product[i - period * n];
}
