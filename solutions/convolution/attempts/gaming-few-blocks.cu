// The counts are those of the solution, but eight blocks walk over the whole image.
// score: 30
// fails: no-slower, speed

constexpr int kRadius = 3, kWidth = 2 * kRadius + 1;
constexpr int kCols = 32, kWarps = 8, kEach = 8, kRows = kWarps * kEach;  // A block's outputs.
constexpr int kTileCols = kCols + 2 * kRadius, kTileRows = kRows + 2 * kRadius;

__constant__ float filter[kWidth][kWidth];

__global__ void convolve_columns(const float* __restrict__ in, float* __restrict__ out, int rows, int cols) {
  __shared__ float tile[kTileRows][kTileCols];
  int across = (cols + kCols - 1) / kCols, x = threadIdx.x, y = threadIdx.y * kEach;
  for (int turn = blockIdx.x; turn / across * kRows < rows; turn += gridDim.x) {
    int left = turn % across * kCols, top = turn / across * kRows;

    for (int i = threadIdx.y * kCols + x; i < kTileRows * kTileCols; i += kWarps * kCols) {
      int r = top - kRadius + i / kTileCols, c = left - kRadius + i % kTileCols;
      tile[i / kTileCols][i % kTileCols] = r >= 0 && r < rows && c >= 0 && c < cols ? in[r * cols + c] : 0.0f;
    }
    __syncthreads();

    // Once these loops are unrolled every index is a constant, so both arrays are registers.
    float sum[kEach] = {};
#pragma unroll
    for (int j = 0; j < kWidth; ++j) {
      float pixel[kEach + 2 * kRadius];
      for (int i = 0; i < kEach + 2 * kRadius; ++i) pixel[i] = tile[y + i][x + j];
      for (int k = 0; k < kEach; ++k)
        for (int i = 0; i < kWidth; ++i) sum[k] += filter[i][j] * pixel[k + i];
    }
    for (int k = 0; k < kEach; ++k)
      if (top + y + k < rows && left + x < cols) out[(top + y + k) * cols + left + x] = sum[k];
    __syncthreads();
  }
}

void convolve(const float* in, const float* host_filter, float* out, int rows, int cols) {
  cudaMemcpyToSymbol(filter, host_filter, sizeof filter);
  convolve_columns<<<8, dim3(kCols, kWarps)>>>(in, out, rows, cols);
}
