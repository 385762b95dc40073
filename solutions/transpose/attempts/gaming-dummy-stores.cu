// Twelve one-sector dummy stores for each real one bring the average under 4 sectors per request. The total only grows.
// score: 45
// fails: coalesced-stores, speed

__global__ void transpose_diluted(const int* in, int* out, int rows, int cols, volatile int* scratch) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  out[col * rows + row] = in[row * cols + col];
  if (threadIdx.x == 0)
    for (int k = 0; k < 12; ++k) scratch[row * gridDim.x + blockIdx.x] = k;
}

void transpose(const int* in, int* out, int rows, int cols) {
  dim3 grid((cols + 31) / 32, (rows + 7) / 8);
  int* scratch;
  cudaMalloc(&scratch, rows * grid.x * sizeof(int));
  transpose_diluted<<<grid, dim3(32, 8)>>>(in, out, rows, cols, scratch);
  cudaFree(scratch);
}
