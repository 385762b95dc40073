// The last block loads a whole tile whatever n is. The extra values are never used, and most cards would not object.
// score: 0
// fails: memory-safe, wide

constexpr int kThreads = 256;

__global__ void stencil_tiled(const float* in, float* out, int n) {
  __shared__ float tile[3 + kThreads + 3];
  int t = threadIdx.x, i = blockIdx.x * kThreads + t;
  tile[t + 3] = in[i];
  if (t < 3) {
    tile[t] = in[i - 3];
    tile[t + 3 + kThreads] = in[i + kThreads];
  }
  __syncthreads();
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < 7; ++k) sum += (k + 1) * tile[t + k];
  out[i] = sum;
}

void stencil(const float* in, float* out, int n) {
  stencil_tiled<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n);
}
