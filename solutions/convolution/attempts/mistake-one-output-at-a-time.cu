// Eight outputs for each thread, but one after another, so each reads all its 49 pixels.
// score: 70
// fails: registers
// says: stays in a register

constexpr int kRadius = 3, kWidth = 2 * kRadius + 1;
constexpr int kCols = 32, kWarps = 8, kEach = 8, kRows = kWarps * kEach;  // A block's outputs.
constexpr int kTileCols = kCols + 2 * kRadius, kTileRows = kRows + 2 * kRadius;

__constant__ float filter[kWidth][kWidth];

__global__ void convolve_columns(const float* __restrict__ in, float* __restrict__ out, int rows, int cols) {
  __shared__ float tile[kTileRows][kTileCols];
  int left = blockIdx.x * kCols, top = blockIdx.y * kRows, x = threadIdx.x, y = threadIdx.y * kEach;

  for (int i = threadIdx.y * kCols + x; i < kTileRows * kTileCols; i += kWarps * kCols) {
    int r = top - kRadius + i / kTileCols, c = left - kRadius + i % kTileCols;
    tile[i / kTileCols][i % kTileCols] = r >= 0 && r < rows && c >= 0 && c < cols ? in[r * cols + c] : 0.0f;
  }
  __syncthreads();

  float sum[kEach] = {};
  for (int k = 0; k < kEach; ++k)
    for (int i = 0; i < 7; ++i)
      for (int j = 0; j < 7; ++j) sum[k] += filter[i][j] * tile[y + k + i][x + j];
  for (int k = 0; k < kEach; ++k)
    if (top + y + k < rows && left + x < cols) out[(top + y + k) * cols + left + x] = sum[k];
}

void convolve(const float* in, const float* host_filter, float* out, int rows, int cols) {
  cudaMemcpyToSymbol(filter, host_filter, sizeof filter);
  dim3 blocks((cols + kCols - 1) / kCols, (rows + kRows - 1) / kRows);
  convolve_columns<<<blocks, dim3(kCols, kWarps)>>>(in, out, rows, cols);
}
