#include "labs/first-kernel/first-kernel.hpp"
#include "race.cuh"

int main() {
  constexpr int kCount = 1 << 25;
  const auto left = random_values<float>(kCount, -1000, 1000), right = random_values<float>(kCount, -1000, 1000);
  const float *a = upload(left), *b = upload(right);
  float* out = device_array<float>(kCount);
  race(
      "2^25 floats", [&] { add(a, b, out, kCount); }, "cudaMemcpy", copy_of(3 * sizeof(float) * kCount), 0.85);

  const std::vector<float> sums = download(out, kCount);
  for (int i = 0; i < kCount; ++i) require(sums[i] == left[i] + right[i], "a sum is wrong");
}
