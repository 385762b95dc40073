// score: 0
// says: equal to the input
//
// Copies and does not transpose. In the smallest case, that could pass for a shift by one.

__global__ void k(const int* in, int* out, int rows, int cols) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  if (x < cols && y < rows) out[y * cols + x] = in[y * cols + x];
}
void transpose(const int* in, int* out, int rows, int cols) {
  k<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}
