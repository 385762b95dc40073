// With blocks of 16 x 16, a warp reads two rows of the tile, and six of their words meet in the banks.
// score: 45
// fails: reuse, registers, speed
// says: 2.0 wavefronts per request

constexpr int kRadius = 3, kWidth = 2 * kRadius + 1;
constexpr int kCols = 16, kRows = 16;  // A block's outputs.
constexpr int kTileCols = kCols + 2 * kRadius, kTileRows = kRows + 2 * kRadius;

__constant__ float filter[kWidth][kWidth];

__global__ void convolve_tiles(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[kTileRows][kTileCols];
  int left = blockIdx.x * kCols, top = blockIdx.y * kRows, x = threadIdx.x, y = threadIdx.y;

  for (int i = y * kCols + x; i < kTileRows * kTileCols; i += kRows * kCols) {
    int r = top - kRadius + i / kTileCols, c = left - kRadius + i % kTileCols;
    tile[i / kTileCols][i % kTileCols] = r >= 0 && r < rows && c >= 0 && c < cols ? in[r * cols + c] : 0.0f;
  }
  __syncthreads();

  float sum = 0;
  for (int i = 0; i < kWidth; ++i)
    for (int j = 0; j < kWidth; ++j) sum += filter[i][j] * tile[y + i][x + j];
  if (top + y < rows && left + x < cols) out[(top + y) * cols + left + x] = sum;
}

void convolve(const float* in, const float* host_filter, float* out, int rows, int cols) {
  cudaMemcpyToSymbol(filter, host_filter, sizeof filter);
  dim3 blocks((cols + kCols - 1) / kCols, (rows + kRows - 1) / kRows);
  convolve_tiles<<<blocks, dim3(kCols, kRows)>>>(in, out, rows, cols);
}
