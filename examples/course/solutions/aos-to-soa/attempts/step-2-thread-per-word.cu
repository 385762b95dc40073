// score: 65
// fails: coalesced-stores
// says: 6.0 sectors per request

#include "aos-to-soa.hpp"

constexpr int kThreads = 256;

__global__ void split(const Point* points, float* x, float* y, float* z, int n) {
  const float* words = reinterpret_cast<const float*>(points);
  for (int word = blockIdx.x * kThreads + threadIdx.x; word < 3 * n; word += gridDim.x * kThreads) {
    float* out = word % 3 == 0 ? x : word % 3 == 1 ? y : z;
    out[word / 3] = words[word];
  }
}

void split_points(const Point* points, float* x, float* y, float* z, int n) {
  split<<<(n + kThreads - 1) / kThreads, kThreads>>>(points, x, y, z, n);
}
