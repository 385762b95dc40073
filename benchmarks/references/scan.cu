#include <cub/device/device_scan.cuh>

#include "labs/scan/scan.hpp"
#include "race.cuh"

int main() {
  constexpr int kCount = 1 << 25;
  const unsigned* in = upload(random_values<unsigned>(kCount, 0, UINT32_MAX));
  unsigned *ours = device_array<unsigned>(kCount), *theirs = device_array<unsigned>(kCount);
  char* scratch = nullptr;
  size_t scratch_bytes = 0;
  const auto library = [&] { must(cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, in, theirs, kCount)); };
  library();
  scratch = device_array<char>(scratch_bytes);
  race(
      "2^25 words", [&] { scan(in, ours, kCount); }, "CUB", library, 0.8);
  require(download(ours, kCount) == download(theirs, kCount), "the sums differ from CUB's");
}
