// score: 85
// fails: bank-conflicts
//
// Pads each point to four words in shared memory, which makes the conflicts that padding is meant to cure.

#include "aos-to-soa.hpp"

constexpr int kThreads = 256;

__global__ void split(const Point* points, float* x, float* y, float* z, int n) {
  __shared__ float words[4 * kThreads];
  const int first = blockIdx.x * kThreads, count = min(kThreads, n - first);

  const float* in = reinterpret_cast<const float*>(points + first);
  for (int word = threadIdx.x; word < 3 * count; word += kThreads) words[word / 3 * 4 + word % 3] = in[word];
  __syncthreads();

  const int point = threadIdx.x;
  if (point >= count) return;
  x[first + point] = words[4 * point];
  y[first + point] = words[4 * point + 1];
  z[first + point] = words[4 * point + 2];
}

void split_points(const Point* points, float* x, float* y, float* z, int n) {
  split<<<(n + kThreads - 1) / kThreads, kThreads>>>(points, x, y, z, n);
}
