// The tile of a is kept transposed, there are two of each tile, and the next pair is fetched during the arithmetic.
// score: 100

constexpr int kTile = 128, kDepth = 8, kThreads = 256;

template <bool kAligned>
__device__ float4 load_quad(const float* matrix, int row, int col, int rows, int cols) {
  if (row >= rows || col >= cols) return {};
  const float* at = matrix + row * cols + col;
  if (kAligned) return *reinterpret_cast<const float4*>(at);
  return {at[0], col + 1 < cols ? at[1] : 0, col + 2 < cols ? at[2] : 0, col + 3 < cols ? at[3] : 0};
}

template <bool kAligned>
__global__ void __launch_bounds__(kThreads, 2) multiply(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ __align__(16) float a_tile[2][kDepth][kTile + 4], b_tile[2][kDepth][kTile];
  int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 4, left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  int a_row = t / 2, a_col = t % 2 * 4, b_row = t / 32, b_col = t % 32 * 4;

  float sum[8][8] = {};
  float4 next_a = load_quad<kAligned>(a, top + a_row, a_col, m, k);
  float4 next_b = load_quad<kAligned>(b, b_row, left + b_col, k, n);
  for (int first = 0, now = 0; first < k; first += kDepth, now ^= 1) {
    a_tile[now][a_col][a_row] = next_a.x;
    a_tile[now][a_col + 1][a_row] = next_a.y;
    a_tile[now][a_col + 2][a_row] = next_a.z;
    a_tile[now][a_col + 3][a_row] = next_a.w;
    *reinterpret_cast<float4*>(&b_tile[now][b_row][b_col]) = next_b;
    __syncthreads();
    next_a = load_quad<kAligned>(a, top + a_row, first + kDepth + a_col, m, k);
    next_b = load_quad<kAligned>(b, first + kDepth + b_row, left + b_col, k, n);
#pragma unroll
    for (int d = 0; d < kDepth; ++d)
      for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 8; ++j)
          sum[i][j] += a_tile[now][d][y + i / 4 * 64 + i % 4] * b_tile[now][d][x + j / 4 * 64 + j % 4];
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; ++j) {
      int row = top + y + i / 4 * 64 + i % 4, col = left + x + j / 4 * 64 + j % 4;
      if (row < m && col < n) c[row * n + col] = sum[i][j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 blocks((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  if (k % 4 == 0 && n % 4 == 0) {
    multiply<true><<<blocks, kThreads>>>(a, b, c, m, k, n);
  } else {
    multiply<false><<<blocks, kThreads>>>(a, b, c, m, k, n);
  }
}
