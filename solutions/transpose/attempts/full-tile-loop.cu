// A fixed grid walks the tiles and reuses one buffer. Each row is stored rotated by its number, in place of padding.
// score: 100

__global__ void transpose_walking(const int* in, int* out, int rows, int cols) {
  __shared__ int tile[32 * 32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
  int across = (cols + 31) / 32, tiles = across * ((rows + 31) / 32);
  for (int t = blockIdx.x; t < tiles; t += gridDim.x) {
    int top = t / across * 32, left = t % across * 32;
    int height = min(32, rows - top), width = min(32, cols - left);
    for (int r = warp; r < height; r += warps)
      if (lane < width) tile[32 * r + (lane + r) % 32] = in[(top + r) * cols + left + lane];
    __syncthreads();
    for (int c = warp; c < width; c += warps)
      if (lane < height) out[(left + c) * rows + top + lane] = tile[32 * lane + (c + lane) % 32];
    __syncthreads();  // Nobody may load the next tile while another warp still reads this one.
  }
}

void transpose(const int* in, int* out, int rows, int cols) { transpose_walking<<<512, 128>>>(in, out, rows, cols); }
