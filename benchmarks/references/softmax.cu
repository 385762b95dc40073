#include <cmath>

#include "labs/softmax/softmax.hpp"
#include "race.cuh"

int main() {
  constexpr int kRows = 8192, kCols = 4096, kCount = kRows * kCols;
  const auto values = random_values<float>(kCount, 295, 305);
  const float* in = upload(values);
  float* out = device_array<float>(kCount);
  race(
      "8192 × 4096", [&] { softmax(in, out, kRows, kCols); }, "cudaMemcpy", copy_of(2 * sizeof(float) * kCount), 0.85);

  const std::vector<float> found = download(out, kCount);
  for (int first = 0; first < kCount; first += 43 * kCols) {
    double sum = 0;
    for (int i = first; i < first + kCols; ++i) sum += std::exp(double(values[i]));
    for (int i = first; i < first + kCols; ++i)
      require(std::abs(found[i] * sum / std::exp(double(values[i])) - 1) < 1e-4, "a probability is wrong");
  }
}
