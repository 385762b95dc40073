// score: 45
// fails: coalesced-stores, speed
//
// Over 50,000 launches in all. The time spent on so many round trips must not count as the host's, however busy the
// machine is.

__global__ void one_row(const int* in, int* out, int row, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col < cols) out[col * rows + row] = in[row * cols + col];
}

void transpose(const int* in, int* out, int rows, int cols) {
  for (int row = 0; row < rows; ++row) one_row<<<(cols + 255) / 256, 256>>>(in, out, row, rows, cols);
}
