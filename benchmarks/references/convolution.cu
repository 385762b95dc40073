#include "labs/convolution/convolution.hpp"
#include "race.cuh"

int main() {
  constexpr int kRows = 4096, kCols = 4096, kCount = kRows * kCols;
  const auto pixels = random_values<float>(kCount, -100, 100), filter = random_values<float>(49, -100, 100);
  const float* in = upload(pixels);
  float* out = device_array<float>(kCount);
  race(
      "4096 × 4096", [&] { convolve(in, filter.data(), out, kRows, kCols); }, "cudaMemcpy",
      copy_of(2 * sizeof(float) * kCount), 0.5);

  const std::vector<float> found = download(out, kCount);
  for (int at = 0; at < kCount; at += 101) {
    float sum = 0;
    for (int i = 0; i < 49; ++i) {
      const int row = at / kCols + i / 7 - 3, col = at % kCols + i % 7 - 3;
      if (row >= 0 && row < kRows && col >= 0 && col < kCols) sum += filter[i] * pixels[row * kCols + col];
    }
    require(found[at] == sum, "a pixel is wrong");
  }
}
