// Thrust, CUB and cooperative groups, as a course uses them. Exits with the number of wrong results.
#include <cooperative_groups.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <cstdio>
#include <cub/device/device_reduce.cuh>

__global__ void rotate(int* data) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  const int next = data[(grid.thread_rank() + 100) % grid.size()];
  grid.sync();
  data[grid.thread_rank()] = next;
}

int wrong = 0;

void expect(const char* what, long got, long expected) {
  if (got != expected) std::printf("%s: %ld, not %ld\n", what, got, expected);
  wrong += got != expected;
}

int main() {
  constexpr int n = 30'000;
  thrust::device_vector<int> values(n), sums(n);
  int* data = thrust::raw_pointer_cast(values.data());
  thrust::sequence(values.begin(), values.end(), n, -1);
  expect("reduce", thrust::reduce(values.begin(), values.end()), n * (n + 1) / 2);
  thrust::sort(values.begin(), values.end());
  expect("sort", values[12'345], 12'346);
  thrust::inclusive_scan(values.begin(), values.end(), sums.begin());
  expect("scan", sums[19'999], 20'000 * 20'001 / 2);

  size_t bytes = 0;
  int* result = thrust::raw_pointer_cast(sums.data());
  cub::DeviceReduce::Max(nullptr, bytes, data, result, n);
  thrust::device_vector<char> scratch(bytes);
  cub::DeviceReduce::Max(thrust::raw_pointer_cast(scratch.data()), bytes, data, result, n);
  expect("max", sums[0], n);

  void* arguments[] = {&data};
  expect("cooperative launch", cudaLaunchCooperativeKernel(rotate, 8, 64, arguments), cudaSuccess);
  expect("grid sync", values[511], 100);
  return wrong;
}
