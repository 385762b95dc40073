// score: 30
// fails: reuse, aligned-halos, wide
// says: same value
//
// Neighbours write the same value to one word of the tile, which only warns.

__global__ void apply(const float* in, float* out, int n) {
  __shared__ float tile[256 + 6];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = -3; k <= 3 && i < n; ++k) tile[threadIdx.x + 3 + k] = in[i + k];
  __syncthreads();
  if (i >= n) return;
  float total = 0;
  for (int k = -3; k <= 3; ++k) total += (k + 4) * tile[threadIdx.x + 3 + k];
  out[i] = total;
}

void stencil(const float* in, float* out, int n) { apply<<<(n + 255) / 256, 256>>>(in, out, n); }
