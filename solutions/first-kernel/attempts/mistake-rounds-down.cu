// n / threads leaves the last elements without a thread, and launches no blocks at all for a small n.
// score: 0
// fails: correct

__global__ void add_kernel(const float* a, const float* b, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] + b[i];
}

void add(const float* a, const float* b, float* out, int n) {
  const int threads = 256;
  const int blocks = n / threads;
  add_kernel<<<blocks, threads>>>(a, b, out, n);
}
