// Set out[i] to a[i] + b[i], for i from 0 to n - 1.
// All three pointers are to the GPU's memory, so only a kernel can use them. n >= 1.
//
// Handout: warplab read first-kernel      Grade: warplab check first-kernel

// This runs on the GPU, once in each thread.
__global__ void add_kernel(const float* a, const float* b, float* out, int n) {
  // TODO: add this thread's share of the elements.
}

// This runs on the CPU. warplab calls it.
void add(const float* a, const float* b, float* out, int n) {
  const int threads = 1;
  const int blocks = 1;
  add_kernel<<<blocks, threads>>>(a, b, out, n);
}
