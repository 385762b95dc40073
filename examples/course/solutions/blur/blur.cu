#include "blur.hpp"

__constant__ float weights[9];

__device__ int within(int index, int size) { return min(max(index, 0), size - 1); }

__global__ void blur_kernel(const uchar4* in, uchar4* out, int rows, int cols) {
  __shared__ uchar4 tile[10][34];
  for (int i = threadIdx.y * 32 + threadIdx.x; i < 10 * 34; i += 256) {
    const int row = blockIdx.y * 8 + i / 34 - 1, col = blockIdx.x * 32 + i % 34 - 1;
    tile[i / 34][i % 34] = in[within(row, rows) * cols + within(col, cols)];
  }
  __syncthreads();

  const int row = blockIdx.y * 8 + threadIdx.y, col = blockIdx.x * 32 + threadIdx.x;
  if (row >= rows || col >= cols) return;
  float red = 0.5f, green = 0.5f, blue = 0.5f;
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) {
      const uchar4 pixel = tile[threadIdx.y + y][threadIdx.x + x];
      red += weights[3 * y + x] * pixel.x;
      green += weights[3 * y + x] * pixel.y;
      blue += weights[3 * y + x] * pixel.z;
    }
  }
  out[row * cols + col] = make_uchar4(red, green, blue, 255);
}

void blur(const uchar4* in, const float* host_weights, uchar4* out, int rows, int cols) {
  cudaMemcpyToSymbol(weights, host_weights, sizeof weights);
  blur_kernel<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}
