// Set out[i] to factor * in[i], for i from 0 to n - 1. Both arrays are in device memory. n >= 1.

#include "LAB_NAME.hpp"

__global__ void scale_each(const float* in, float* out, int n, float factor) {
  // TODO: scale this thread's share of the elements.
}

void LAB_FUNCTION(const float* in, float* out, int n, float factor) {
  scale_each<<<(n + 255) / 256, 256>>>(in, out, n, factor);
}
