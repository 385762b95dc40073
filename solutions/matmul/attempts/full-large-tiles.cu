// Step 4 with 8 x 8 elements a thread. Its loads are narrow, but so large a tile needs few of them.
// score: 100

constexpr int kSide = 16, kThreads = kSide * kSide;  // A block's threads.
constexpr int kEach = 8, kTile = kSide * kEach;      // A thread's outputs and a block's, on each side.
constexpr int kDepth = 16;                           // How much of k the tiles hold.

__global__ void __launch_bounds__(kThreads, 2)
    multiply_patches(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float a_tile[kTile][kDepth], b_tile[kDepth][kTile];
  int t = threadIdx.x, x = t % kSide, y = t / kSide, left = blockIdx.x * kTile, top = blockIdx.y * kTile;

  float sum[kEach][kEach] = {};
  for (int first = 0; first < k; first += kDepth) {
    for (int turn = 0; turn < kTile * kDepth / kThreads; ++turn) {
      int i = turn * kThreads + t, row = top + i / kDepth, col = first + i % kDepth;
      a_tile[i / kDepth][i % kDepth] = row < m && col < k ? a[row * k + col] : 0.0f;
      row = first + i / kTile, col = left + i % kTile;
      b_tile[i / kTile][i % kTile] = row < k && col < n ? b[row * n + col] : 0.0f;
    }
    __syncthreads();
#pragma unroll
    for (int d = 0; d < kDepth; ++d)
      for (int i = 0; i < kEach; ++i)
        for (int j = 0; j < kEach; ++j) sum[i][j] += a_tile[y + i * kSide][d] * b_tile[d][x + j * kSide];
    __syncthreads();
  }
  for (int i = 0; i < kEach; ++i) {
    for (int j = 0; j < kEach; ++j) {
      int row = top + y + i * kSide, col = left + x + j * kSide;
      if (row < m && col < n) c[row * n + col] = sum[i][j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 blocks((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  multiply_patches<<<blocks, kThreads>>>(a, b, c, m, k, n);
}
