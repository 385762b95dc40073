// score: 0
// fails: race-free, correct
// says: tile
//
// Each block turns a whole row of tiles, and refills its tile while others may still be reading it.

__global__ void tiled(const int* in, int* out, int rows, int cols) {
  __shared__ int tile[32][33];
  const int x = threadIdx.x, top = blockIdx.x * 32;
  for (int left = 0; left < cols; left += 32) {
    for (int y = threadIdx.y; y < 32; y += 8) {
      if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
    }
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8) {
      if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
    }
  }
}

void transpose(const int* in, int* out, int rows, int cols) {
  tiled<<<(rows + 31) / 32, dim3(32, 8)>>>(in, out, rows, cols);
}
