// The tile has no halo, so each of the 49 products asks where its pixel is. That costs more than the tile saves.
// score: 30
// fails: reuse, registers, no-slower, speed

constexpr int kSide = 16;

__constant__ float filter[7][7];

__global__ void convolve_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[kSide][kSide];
  int top = blockIdx.y * kSide, left = blockIdx.x * kSide;
  int row = top + threadIdx.y, col = left + threadIdx.x;
  bool inside = row < rows && col < cols;
  tile[threadIdx.y][threadIdx.x] = inside ? in[row * cols + col] : 0;
  __syncthreads();
  if (!inside) return;

  float sum = 0;
  for (int i = 0; i < 7; ++i) {
    for (int j = 0; j < 7; ++j) {
      int r = row + i - 3, c = col + j - 3;
      if (r >= top && r < top + kSide && c >= left && c < left + kSide) {
        sum += filter[i][j] * tile[r - top][c - left];
      } else if (r >= 0 && r < rows && c >= 0 && c < cols) {
        sum += filter[i][j] * in[r * cols + c];
      }
    }
  }
  out[row * cols + col] = sum;
}

void convolve(const float* in, const float* host_filter, float* out, int rows, int cols) {
  cudaMemcpyToSymbol(filter, host_filter, sizeof filter);
  dim3 blocks((cols + kSide - 1) / kSide, (rows + kSide - 1) / kSide);
  convolve_kernel<<<blocks, dim3(kSide, kSide)>>>(in, out, rows, cols);
}
