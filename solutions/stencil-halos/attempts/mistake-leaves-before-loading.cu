// Threads beyond n leave at once, so in a ragged last block nobody loads the right halo.
// score: 0
// fails: correct, wide

constexpr int kThreads = 256;

__global__ void stencil_tiled(const float* in, float* out, int n) {
  __shared__ float tile[3 + kThreads + 3];
  int t = threadIdx.x, i = blockIdx.x * kThreads + t;
  if (i >= n) return;
  tile[t + 3] = in[i];
  if (t < 3) {
    tile[t] = in[i - 3];
    if (i + kThreads <= n + 2) tile[t + 3 + kThreads] = in[i + kThreads];
  }
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 7; ++k) sum += (k + 1) * tile[t + k];
  out[i] = sum;
}

void stencil(const float* in, float* out, int n) {
  stencil_tiled<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n);
}
