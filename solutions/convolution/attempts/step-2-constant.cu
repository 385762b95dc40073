// The weights are in constant memory, so only the pixels are loaded.
// score: 45
// fails: reuse, registers, speed
// says: each is read 48.7 times

constexpr int kRadius = 3, kWidth = 2 * kRadius + 1;

__constant__ float filter[kWidth][kWidth];

__global__ void convolve_direct(const float* in, float* out, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  float sum = 0;
  for (int i = 0; i < kWidth; ++i) {
    for (int j = 0; j < kWidth; ++j) {
      int r = row + i - kRadius, c = col + j - kRadius;
      float pixel = r >= 0 && r < rows && c >= 0 && c < cols ? in[r * cols + c] : 0.0f;
      sum += filter[i][j] * pixel;
    }
  }
  out[row * cols + col] = sum;
}

void convolve(const float* in, const float* host_filter, float* out, int rows, int cols) {
  cudaMemcpyToSymbol(filter, host_filter, sizeof filter);
  convolve_direct<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}
