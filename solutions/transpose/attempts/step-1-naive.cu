// A thread an element. Lanes read along a row, and so write down a column: 32 sectors a store.
// score: 45
// fails: coalesced-stores, speed

__global__ void transpose_naive(const int* in, int* out, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void transpose(const int* in, int* out, int rows, int cols) {
  transpose_naive<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}
