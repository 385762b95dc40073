// A tile loads each input once, but starts at the left halo, so every warp's load is shifted by 12 bytes.
// score: 55
// fails: aligned-halos, wide

constexpr int kThreads = 256;

__global__ void stencil_tiled(const float* in, float* out, int n) {
  __shared__ float tile[kThreads + 6];
  int first = blockIdx.x * kThreads, t = threadIdx.x;
  for (int j = t; j < kThreads + 6; j += kThreads)
    if (first + j - 3 <= n + 2) tile[j] = in[first + j - 3];
  __syncthreads();
  if (first + t >= n) return;
  float sum = 0;
  for (int k = 0; k < 7; ++k) sum += (k + 1) * tile[t + k];
  out[first + t] = sum;
}

void stencil(const float* in, float* out, int n) {
  stencil_tiled<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n);
}
