// Set out[r][c] to the sum of host_filter[i][j] * in[r + i - 3][c + j - 3], for i and j from 0 to 6.
// Pixels outside the image count as 0. in and out are rows x cols, row-major, in device memory and 256-byte aligned.
// host_filter is 7 x 7, row-major, and in host memory, where a kernel cannot read it. Each side is from 1 to 16,384.
//
// Handout: warplab read convolution      Grade: warplab check convolution

__global__ void convolve_kernel(const float* in, float* out, int rows, int cols) {
  // TODO: compute this thread's share of the outputs.
}

void convolve(const float* in, const float* host_filter, float* out, int rows, int cols) {
  // TODO: get the filter to the device.
  const dim3 threads(32, 8);
  const dim3 blocks((cols + threads.x - 1) / threads.x, (rows + threads.y - 1) / threads.y);
  convolve_kernel<<<blocks, threads>>>(in, out, rows, cols);
}
