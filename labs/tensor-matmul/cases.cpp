#include <vector>
#include <warplab/lab.hpp>

#include "tensor-matmul.hpp"

void warplab::make_case(Case& c) {
  const bool only_timed = c.only_timed();
  const int64_t m = c.parameter("m"), k = c.parameter("k"), n = c.parameter("n");
  const auto a = c.input<__half>("a", {m, k}), b = c.input<__half>("b", {k, n});
  const auto product = c.output<float>("c", {m, n});
  c.job(a.bytes() + b.bytes(), product.bytes());
  c.call<decltype(tensor_matmul)>(a, b, product, m, k, n);
  // No term is under 0.25, which is 16 times this at the largest k. Sums kept in halves are well outside it.
  c.tolerate(product, /*relative=*/0, /*absolute=*/static_cast<double>(k) * 0x1p-18);
  if (only_timed) return;

  // Halves from 0.5 to 1 in size, with all their bits in use.
  const auto fill = [&](const auto& matrix, int64_t count) {
    std::vector<float> values(count);
    for (int64_t i = 0; i < count; ++i) {
      const int64_t drawn = c.random_integer(0, 2047), magnitude = 1024 + drawn / 2;
      values[i] = static_cast<float>(magnitude) / (drawn % 2 == 0 ? 2048 : -2048);
      matrix[i] = __float2half(values[i]);
    }
    return values;
  };
  // A large product would take the host seconds. So its rows repeat, with a period that is no tile's height.
  const int64_t period = m * k * n > 100'000'000 ? 61 : m;
  const std::vector<float> left = fill(a, period * k), right = fill(b, k * n);
  for (int64_t row = 0; row < period; ++row) {
    for (int64_t first = 0; first < n; first += 16) {
      double sums[16] = {};
      for (int64_t i = 0; i < k; ++i) {
        const float from_a = left[row * k + i], *from_b = &right[i * n + first];
        for (int j = 0; j < 16; ++j) sums[j] += from_a * from_b[j];
      }
      for (int j = 0; j < 16; ++j) product[row * n + first + j] = static_cast<float>(sums[j]);
    }
  }
  for (int64_t i = period * k; i < a.size(); ++i) a[i] = a[i - period * k];
  for (int64_t i = period * n; i < product.size(); ++i) product[i] = product[i - period * n];
}
