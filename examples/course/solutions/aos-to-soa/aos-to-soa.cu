#include "aos-to-soa.hpp"

constexpr int kThreads = 256;

__global__ void split(const Point* points, float* x, float* y, float* z, int n) {
  __shared__ float words[3 * kThreads];
  const int first = blockIdx.x * kThreads, count = min(kThreads, n - first);

  // In as plain floats, so that neighbouring lanes load neighbouring words.
  const float* in = reinterpret_cast<const float*>(points + first);
  for (int word = threadIdx.x; word < 3 * count; word += kThreads) words[word] = in[word];
  __syncthreads();

  // Out a point a thread. A stride of 3 shares no factor with 32, so the lanes use 32 different banks.
  const int point = threadIdx.x;
  if (point >= count) return;
  x[first + point] = words[3 * point];
  y[first + point] = words[3 * point + 1];
  z[first + point] = words[3 * point + 2];
}

void split_points(const Point* points, float* x, float* y, float* z, int n) {
  split<<<(n + kThreads - 1) / kThreads, kThreads>>>(points, x, y, z, n);
}
