// Lanes write along a row, and so read down a column. The stride has only moved to the loads.
// score: 60
// fails: coalesced-loads

__global__ void transpose_swapped(const int* in, int* out, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void transpose(const int* in, int* out, int rows, int cols) {
  transpose_swapped<<<dim3((rows + 31) / 32, (cols + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}
