// Copy elements offset to offset + n - 1 of `in` to the same positions of `out`, and leave the rest of `out` alone.
// Both arrays are in device memory, 256-byte aligned, with offset + n elements. n >= 1 and offset >= 0.
//
// Handout: warplab read offset-copy      Grade: warplab check offset-copy

__global__ void copy_kernel(const double* in, double* out, int n, int offset) {
  // TODO: copy this thread's share of the elements.
}

void offset_copy(const double* in, double* out, int n, int offset) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  copy_kernel<<<blocks, threads>>>(in, out, n, offset);
}
