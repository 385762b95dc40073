// Each thread takes a run of neighbours, as on a CPU. The lanes of a warp are then a whole run apart.
// score: 70
// fails: coalesced

__global__ void add_kernel(const float* a, const float* b, float* out, int n) {
  int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int i = first; i < first + 4 && i < n; ++i) out[i] = a[i] + b[i];
}

void add(const float* a, const float* b, float* out, int n) {
  const int threads = 256;
  const int blocks = (n + 4 * threads - 1) / (4 * threads);
  add_kernel<<<blocks, threads>>>(a, b, out, n);
}
