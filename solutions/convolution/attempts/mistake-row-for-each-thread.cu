// Each thread computes eight outputs in a row, so neighbouring lanes read the tile eight words apart.
// score: 45
// fails: reuse, registers, speed
// says: 8-way conflict

constexpr int kRadius = 3, kWidth = 2 * kRadius + 1;
constexpr int kEach = 8, kCols = 32 * kEach, kRows = 8;  // A block's outputs.
constexpr int kTileCols = kCols + 2 * kRadius + 1, kTileRows = kRows + 2 * kRadius;

__constant__ float filter[kWidth][kWidth];

__global__ void convolve_rows(const float* __restrict__ in, float* __restrict__ out, int rows, int cols) {
  __shared__ float tile[kTileRows][kTileCols];
  int left = blockIdx.x * kCols, top = blockIdx.y * kRows, x = threadIdx.x * kEach, y = threadIdx.y;

  for (int i = 32 * y + threadIdx.x; i < kTileRows * kTileCols; i += 32 * kRows) {
    int r = top - kRadius + i / kTileCols, c = left - kRadius + i % kTileCols;
    tile[i / kTileCols][i % kTileCols] = r >= 0 && r < rows && c >= 0 && c < cols ? in[r * cols + c] : 0.0f;
  }
  __syncthreads();

  // Once these loops are unrolled every index is a constant, so both arrays are registers.
  float sum[kEach] = {};
#pragma unroll
  for (int j = 0; j < kWidth; ++j) {
    float pixel[kEach + 2 * kRadius];
    for (int i = 0; i < kEach + 2 * kRadius; ++i) pixel[i] = tile[y + j][x + i];
    for (int k = 0; k < kEach; ++k)
      for (int i = 0; i < kWidth; ++i) sum[k] += filter[j][i] * pixel[k + i];
  }
  for (int k = 0; k < kEach; ++k)
    if (top + y < rows && left + x + k < cols) out[(top + y) * cols + left + x + k] = sum[k];
}

void convolve(const float* in, const float* host_filter, float* out, int rows, int cols) {
  cudaMemcpyToSymbol(filter, host_filter, sizeof filter);
  dim3 blocks((cols + kCols - 1) / kCols, (rows + kRows - 1) / kRows);
  convolve_rows<<<blocks, dim3(32, kRows)>>>(in, out, rows, cols);
}
