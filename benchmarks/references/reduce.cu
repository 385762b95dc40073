#include <numeric>

#include "labs/reduce/reduce.hpp"
#include "race.cuh"

int main() {
  constexpr int kCount = 1 << 25;
  const auto left = random_values<float>(kCount, -4, 4), right = random_values<float>(kCount, -4, 4);
  const float *a = upload(left), *b = upload(right);
  float* result = device_array<float>(1);
  race(
      "2^25 pairs", [&] { dot(a, b, kCount, result); }, "cudaMemcpy", copy_of(2 * sizeof(float) * kCount), 0.85);
  require(download(result, 1)[0] == std::inner_product(left.begin(), left.end(), right.begin(), 0.0),
          "the product is wrong");
}
