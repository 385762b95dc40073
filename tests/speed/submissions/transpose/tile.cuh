__device__ void turn_tile(const int* in, int* out, int rows, int cols, int tile) {
  __shared__ int words[32][33];
  int across = (cols + 31) / 32, top = tile / across * 32, left = tile % across * 32, x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += 8)
    if (top + y < rows && left + x < cols) words[y][x] = in[(top + y) * cols + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    if (top + x < rows && left + y < cols) out[(left + y) * rows + top + x] = words[x][y];
  __syncthreads();
}

int tiles_of(int rows, int cols) { return (rows + 31) / 32 * ((cols + 31) / 32); }
