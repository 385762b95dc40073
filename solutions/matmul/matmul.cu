// Each thread computes 8 x 8 elements, and moves 16 bytes at a time into the tiles and out of them.
// score: 100

constexpr int kSide = 16, kThreads = kSide * kSide;  // A block's threads.
constexpr int kEach = 8, kTile = kSide * kEach;      // A thread's outputs and a block's, on each side.
constexpr int kDepth = 16;                           // How much of k the tiles hold.

// Four neighbours in a row, with zeros outside the matrix. col is a multiple of 4, so the address is a multiple of 16
// bytes if the length of a row is.
__device__ float4 load_quad(const float* matrix, int row, int col, int rows, int cols) {
  if (row >= rows || col >= cols) return {};
  const float* at = matrix + row * cols + col;
  if (cols % 4 == 0) return *reinterpret_cast<const float4*>(at);
  return {at[0], col + 1 < cols ? at[1] : 0, col + 2 < cols ? at[2] : 0, col + 3 < cols ? at[3] : 0};
}

// The bounds keep a thread to 128 registers, so that two blocks fit on a multiprocessor.
__global__ void __launch_bounds__(kThreads, 2) multiply_wide(const float* __restrict__ a, const float* __restrict__ b,
                                                             float* __restrict__ c, int m, int k, int n) {
  // a's tile is transposed, so that a thread's eight rows lie side by side. The padding spreads its stores over the
  // banks.
  __shared__ __align__(16) float a_tile[kDepth][kTile + 4], b_tile[kDepth][kTile];
  int t = threadIdx.x, x = t % kSide, y = t / kSide, left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  // A thread's columns come in two runs of four, so that neighbouring lanes read neighbouring quads of b_tile.
  auto col_of = [&](int j) { return j / 4 * (4 * kSide) + 4 * x + j % 4; };

  float sum[kEach][kEach] = {};
  for (int first = 0; first < k; first += kDepth) {
    for (int turn = 0; turn < kTile * kDepth / (4 * kThreads); ++turn) {
      int i = 4 * (turn * kThreads + t), row = i / kDepth, col = i % kDepth;
      float4 quad = load_quad(a, top + row, first + col, m, k);
      a_tile[col][row] = quad.x;
      a_tile[col + 1][row] = quad.y;
      a_tile[col + 2][row] = quad.z;
      a_tile[col + 3][row] = quad.w;
    }
    for (int turn = 0; turn < kTile * kDepth / (4 * kThreads); ++turn) {
      int i = 4 * (turn * kThreads + t), row = i / kTile, col = i % kTile;
      *reinterpret_cast<float4*>(&b_tile[row][col]) = load_quad(b, first + row, left + col, k, n);
    }
    __syncthreads();
#pragma unroll
    for (int d = 0; d < kDepth; ++d)
      for (int i = 0; i < kEach; ++i)
        for (int j = 0; j < kEach; ++j) sum[i][j] += a_tile[d][kEach * y + i] * b_tile[d][col_of(j)];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    for (int j = 0; j < kEach; ++j) {
      int row = top + kEach * y + i, col = left + col_of(j);
      if (row < m && col < n) c[row * n + col] = sum[i][j];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  dim3 blocks((n + kTile - 1) / kTile, (m + kTile - 1) / kTile);
  multiply_wide<<<blocks, kThreads>>>(a, b, c, m, k, n);
}
