// Write the transpose of `in` (rows x cols) to `out` (cols x rows).
// Both are row-major, in device memory and 256-byte aligned. Each side is from 1 to 16,384.
//
// Handout: warplab read transpose      Grade: warplab check transpose

__global__ void transpose_kernel(const int* in, int* out, int rows, int cols) {
  // TODO: move this thread's share of the elements.
}

void transpose(const int* in, int* out, int rows, int cols) {
  const dim3 block(32, 8);
  const dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  transpose_kernel<<<grid, block>>>(in, out, rows, cols);
}
