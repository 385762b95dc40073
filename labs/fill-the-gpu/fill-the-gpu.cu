// Add in[0] to in[n - 1], modulo 2^32, to *total, which starts at 0.
// Both pointers are to device memory and 256-byte aligned. n >= 1.
// The same code is graded on three cards of different sizes, and should keep each of them full.
//
// Handout: warplab read fill-the-gpu      Grade: warplab check fill-the-gpu

__global__ void sum_kernel(const unsigned* in, int n, unsigned* total) {
  // TODO: add this thread's share of the values to the total.
}

void sum(const unsigned* in, int n, unsigned* total) {
  const int threads = 256;
  const int blocks = 48;
  sum_kernel<<<blocks, threads>>>(in, n, total);
}
