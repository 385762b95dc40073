// The loop takes whole tiles only, and drops what is left of k.
// score: 0
// fails: correct, registers, wide

constexpr int kTile = 32;

__global__ void multiply_tiles(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[kTile][kTile], b_tile[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * kTile + x, row = blockIdx.y * kTile + y;

  float sum = 0;
  for (int first = 0; first + kTile <= k; first += kTile) {
    a_tile[y][x] = row < m && first + x < k ? a[row * k + first + x] : 0.0f;
    b_tile[y][x] = first + y < k && col < n ? b[(first + y) * n + col] : 0.0f;
    __syncthreads();
    for (int i = 0; i < kTile; ++i) sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 blocks((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  multiply_tiles<<<blocks, dim3(kTile, kTile)>>>(a, b, c, m, k, n);
}
