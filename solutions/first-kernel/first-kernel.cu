// A thread for each element. The grid is rounded up to whole blocks, so the last threads have nothing to do.
// score: 100

__global__ void add_kernel(const float* a, const float* b, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] + b[i];
}

void add(const float* a, const float* b, float* out, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  add_kernel<<<blocks, threads>>>(a, b, out, n);
}
