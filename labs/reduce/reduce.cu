// Set *result to the dot product a[0] * b[0] + ... + a[n - 1] * b[n - 1]. *result does not start at 0.
// All three pointers are to device memory and 256-byte aligned. n >= 1.
//
// Handout: warplab read reduce      Grade: warplab check reduce

constexpr int kThreads = 512;

__global__ void dot_kernel(const float* a, const float* b, int n, float* result) {
  // TODO: add up this block's products, and add that sum to *result.
}

void dot(const float* a, const float* b, int n, float* result) {
  const int blocks = (n + kThreads - 1) / kThreads;
  dot_kernel<<<blocks, kThreads>>>(a, b, n, result);
}
