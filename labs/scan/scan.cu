// Set out[i] to in[0] + ... + in[i], modulo 2^32, for i from 0 to n - 1.
// Both pointers are to device memory and 256-byte aligned. n is from 1 to 2^25. You may allocate scratch memory.
//
// Handout: warplab read scan      Grade: warplab check scan

__global__ void scan_kernel(const unsigned* in, unsigned* out, int n) {
  // TODO: the handout starts with one pass of a scan, which you then launch several times.
}

void scan(const unsigned* in, unsigned* out, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  scan_kernel<<<blocks, threads>>>(in, out, n);
}
