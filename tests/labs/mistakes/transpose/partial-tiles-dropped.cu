// score: 0
// fails: correct
// says: rows = 1, cols = 33
// says: Never written: out[32]
//
// The grid is rounded down.

__global__ void tiled(const int* in, int* out, int rows, int cols) {
  __shared__ int tile[32][33];
  for (int y = threadIdx.y; y < 32; y += 8) {
    const int row = blockIdx.y * 32 + y, col = blockIdx.x * 32 + threadIdx.x;
    if (row < rows && col < cols) tile[y][threadIdx.x] = in[row * cols + col];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) {
    const int row = blockIdx.x * 32 + y, col = blockIdx.y * 32 + threadIdx.x;
    if (row < cols && col < rows) out[row * rows + col] = tile[threadIdx.x][y];
  }
}

void transpose(const int* in, int* out, int rows, int cols) {
  tiled<<<dim3(max(cols / 32, 1), max(rows / 32, 1)), dim3(32, 8)>>>(in, out, rows, cols);
}
