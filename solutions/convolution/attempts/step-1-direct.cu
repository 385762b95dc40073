// A thread for each output, which reads its 49 pixels and the 49 weights from global memory.
// score: 30
// fails: constant-filter, reuse, registers, speed
// says: a request carries 4 bytes

constexpr int kRadius = 3, kWidth = 2 * kRadius + 1;

__global__ void convolve_direct(const float* in, const float* filter, float* out, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  float sum = 0;
  for (int i = 0; i < kWidth; ++i) {
    for (int j = 0; j < kWidth; ++j) {
      int r = row + i - kRadius, c = col + j - kRadius;
      float pixel = r >= 0 && r < rows && c >= 0 && c < cols ? in[r * cols + c] : 0.0f;
      sum += filter[i * kWidth + j] * pixel;
    }
  }
  out[row * cols + col] = sum;
}

void convolve(const float* in, const float* host_filter, float* out, int rows, int cols) {
  float* filter;
  cudaMalloc(&filter, kWidth * kWidth * sizeof(float));
  cudaMemcpy(filter, host_filter, kWidth * kWidth * sizeof(float), cudaMemcpyHostToDevice);
  convolve_direct<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, filter, out, rows, cols);
  cudaFree(filter);
}
