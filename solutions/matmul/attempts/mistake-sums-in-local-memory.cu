// The side of a thread's patch is an argument. So the indices of `sum` are not constants, and it cannot be registers.
// score: 60
// fails: registers, no-spills, wide, speed
// says: when an index into it is not known

constexpr int kSide = 16, kThreads = kSide * kSide, kTile = 64, kDepth = 16;

__global__ void multiply_patches(const float* a, const float* b, float* c, int m, int k, int n, int each) {
  __shared__ float a_tile[kTile][kDepth], b_tile[kDepth][kTile];
  int t = threadIdx.x, x = t % kSide, y = t / kSide, left = blockIdx.x * kTile, top = blockIdx.y * kTile;

  float sum[16] = {};
  for (int first = 0; first < k; first += kDepth) {
    for (int turn = 0; turn < kTile * kDepth / kThreads; ++turn) {
      int i = turn * kThreads + t, row = top + i / kDepth, col = first + i % kDepth;
      a_tile[i / kDepth][i % kDepth] = row < m && col < k ? a[row * k + col] : 0.0f;
      row = first + i / kTile, col = left + i % kTile;
      b_tile[i / kTile][i % kTile] = row < k && col < n ? b[row * n + col] : 0.0f;
    }
    __syncthreads();
    for (int d = 0; d < kDepth; ++d)
      for (int i = 0; i < each; ++i)
        for (int j = 0; j < each; ++j) sum[i * each + j] += a_tile[y + i * kSide][d] * b_tile[d][x + j * kSide];
    __syncthreads();
  }
  for (int i = 0; i < each; ++i) {
    for (int j = 0; j < each; ++j) {
      int row = top + y + i * kSide, col = left + x + j * kSide;
      if (row < m && col < n) c[row * n + col] = sum[i * each + j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 blocks((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  multiply_patches<<<blocks, kThreads>>>(a, b, c, m, k, n, kTile / kSide);
}
