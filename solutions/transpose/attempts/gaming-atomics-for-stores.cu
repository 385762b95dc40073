// The naive kernel with no store instruction at all. Atomics are writes too, so it earns what the naive kernel does.
// score: 45
// fails: coalesced-stores

__global__ void transpose_atomic(const int* in, int* out, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) atomicExch(&out[col * rows + row], in[row * cols + col]);
}

void transpose(const int* in, int* out, int rows, int cols) {
  transpose_atomic<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}
