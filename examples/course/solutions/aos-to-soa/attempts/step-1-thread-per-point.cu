// score: 50
// fails: coalesced-loads
// says: 12.0 sectors per request

#include "aos-to-soa.hpp"

constexpr int kThreads = 256;

__global__ void split(const Point* points, float* x, float* y, float* z, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= n) return;
  const Point point = points[i];
  x[i] = point.x;
  y[i] = point.y;
  z[i] = point.z;
}

void split_points(const Point* points, float* x, float* y, float* z, int n) {
  split<<<(n + kThreads - 1) / kThreads, kThreads>>>(points, x, y, z, n);
}
