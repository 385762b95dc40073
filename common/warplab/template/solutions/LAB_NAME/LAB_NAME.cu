#include "LAB_NAME.hpp"

__global__ void scale_each(const float* in, float* out, int n, float factor) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = factor * in[i];
}

void LAB_FUNCTION(const float* in, float* out, int n, float factor) {
  scale_each<<<(n + 255) / 256, 256>>>(in, out, n, factor);
}
