// A column of outputs for each thread, but no tile. L1 serves the repeats.
// score: 75
// fails: reuse

constexpr int kRadius = 3, kWidth = 2 * kRadius + 1, kWarps = 8, kEach = 8;

__constant__ float filter[kWidth][kWidth];

__global__ void convolve_columns(const float* __restrict__ in, float* __restrict__ out, int rows, int cols) {
  int col = blockIdx.x * 32 + threadIdx.x, row = (blockIdx.y * kWarps + threadIdx.y) * kEach;
  if (col >= cols) return;
  float sum[kEach] = {};
#pragma unroll
  for (int j = 0; j < kWidth; ++j) {
    float pixel[kEach + 2 * kRadius];
    for (int i = 0; i < kEach + 2 * kRadius; ++i) {
      int r = row + i - kRadius, c = col + j - kRadius;
      pixel[i] = r >= 0 && r < rows && c >= 0 && c < cols ? in[r * cols + c] : 0.0f;
    }
    for (int k = 0; k < kEach; ++k)
      for (int i = 0; i < kWidth; ++i) sum[k] += filter[i][j] * pixel[k + i];
  }
  for (int k = 0; k < kEach; ++k)
    if (row + k < rows) out[(row + k) * cols + col] = sum[k];
}

void convolve(const float* in, const float* host_filter, float* out, int rows, int cols) {
  cudaMemcpyToSymbol(filter, host_filter, sizeof filter);
  dim3 blocks((cols + 31) / 32, (rows + kWarps * kEach - 1) / (kWarps * kEach));
  convolve_columns<<<blocks, dim3(32, kWarps)>>>(in, out, rows, cols);
}
