#include <cub/device/device_histogram.cuh>

#include "labs/histogram/histogram.hpp"
#include "race.cuh"

constexpr int kCount = 1 << 27, kBins = 256;

void race_on(const char* job, const std::vector<unsigned char>& bytes) {
  const unsigned char* in = upload(bytes);
  unsigned *ours = device_array<unsigned>(kBins), *theirs = device_array<unsigned>(kBins);
  char* scratch = nullptr;
  size_t scratch_bytes = 0;
  const auto library = [&] {
    must(cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, in, theirs, kBins + 1, 0, kBins, kCount));
  };
  library();
  scratch = device_array<char>(scratch_bytes);
  // CUB clears its bins, so the solution pays for that too.
  const auto solution = [&] {
    must(cudaMemset(ours, 0, kBins * sizeof(unsigned)));
    histogram(in, ours, kCount);
  };
  race(job, solution, "CUB", library, 0.8);
  require(download(ours, kBins) == download(theirs, kBins), "the counts differ from CUB's");
}

int main() {
  std::vector<unsigned char> bytes = random_values<unsigned char>(kCount, 0, kBins - 1);
  race_on("2^27 bytes, even", bytes);
  const auto tenths = random_values<unsigned char>(kCount, 0, 9);
  for (int i = 0; i < kCount; ++i) bytes[i] = tenths[i] == 0 ? bytes[i] : 200;
  race_on("2^27 bytes, 90% alike", bytes);
}
