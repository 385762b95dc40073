// score: 80
// fails: wide
//
// Two tiles used in turn need only one barrier for each step.

__global__ void apply(const float* in, float* out, int n) {
  __shared__ float tiles[2][256 + 6];
  const int t = threadIdx.x;
  int turn = 0;
  for (int first = blockIdx.x * 256; first < n; first += gridDim.x * 256, turn ^= 1) {
    float* tile = tiles[turn] + 3;
    if (first + t < n + 3) tile[t] = in[first + t];
    if (t < 3) tile[t - 3] = in[first + t - 3];
    if (t < 3 && first + 256 + t < n + 3) tile[256 + t] = in[first + 256 + t];
    __syncthreads();
    if (first + t >= n) continue;
    float total = 0;
    for (int k = -3; k <= 3; ++k) total += (k + 4) * tile[t + k];
    out[first + t] = total;
  }
}

void stencil(const float* in, float* out, int n) { apply<<<min((n + 255) / 256, 512), 256>>>(in, out, n); }
