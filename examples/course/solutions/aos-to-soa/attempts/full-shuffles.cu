// score: 100
//
// No shared memory: a warp loads its 32 points as three runs of 32 words, and sorts them out with shuffles.

#include "aos-to-soa.hpp"

constexpr int kThreads = 256;

__global__ void split(const Point* points, float* x, float* y, float* z, int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x, lane = threadIdx.x % 32;
  const float* words = reinterpret_cast<const float*>(points);
  float runs[3];
  for (int run = 0; run < 3; ++run) {
    const int word = 3 * (i - lane) + 32 * run + lane;
    runs[run] = word < 3 * n ? words[word] : 0;
  }
  float* const outs[3] = {x, y, z};
  for (int axis = 0; axis < 3; ++axis) {
    const int word = 3 * lane + axis;
    float value = 0;
    for (int run = 0; run < 3; ++run) {
      const float offered = __shfl_sync(0xffffffff, runs[run], word % 32);
      if (run == word / 32) value = offered;
    }
    if (i < n) outs[axis][i] = value;
  }
}

void split_points(const Point* points, float* x, float* y, float* z, int n) {
  split<<<(n + kThreads - 1) / kThreads, kThreads>>>(points, x, y, z, n);
}
