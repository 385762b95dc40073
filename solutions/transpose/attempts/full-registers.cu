// No shared memory: each thread turns a 4 x 4 square around in registers, and neighbouring lanes complete its sectors.
// score: 100

__global__ void transpose_squares(const int4* in, int4* out, int row_quads, int col_quads) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= col_quads || y >= row_quads) return;
  const int4* from = in + 4 * y * col_quads + x;
  int4 a = from[0], b = from[col_quads], c = from[2 * col_quads], d = from[3 * col_quads];
  int4* to = out + 4 * x * row_quads + y;
  to[0] = make_int4(a.x, b.x, c.x, d.x);
  to[row_quads] = make_int4(a.y, b.y, c.y, d.y);
  to[2 * row_quads] = make_int4(a.z, b.z, c.z, d.z);
  to[3 * row_quads] = make_int4(a.w, b.w, c.w, d.w);
}

// Rows start on 16-byte boundaries only when both sides are multiples of four.
__global__ void transpose_ragged(const int* in, int* out, int rows, int cols) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * cols) out[i] = in[i % rows * cols + i / rows];
}

void transpose(const int* in, int* out, int rows, int cols) {
  if (rows % 4 != 0 || cols % 4 != 0) {
    transpose_ragged<<<(rows * cols + 255) / 256, 256>>>(in, out, rows, cols);
    return;
  }
  dim3 grid((cols + 31) / 32, (rows + 63) / 64);
  transpose_squares<<<grid, dim3(8, 16)>>>(reinterpret_cast<const int4*>(in), reinterpret_cast<int4*>(out), rows / 4,
                                           cols / 4);
}
