// Count how often each byte occurs in in[0] to in[n - 1]. There are 256 bins, which start at 0.
// Both pointers are to device memory and 256-byte aligned. n >= 1.
//
// Handout: warplab read histogram      Grade: warplab check histogram

constexpr int kThreads = 256;

__global__ void count(const unsigned char* in, unsigned* bins, int n) {
  // TODO: add 1 to the bin of each of this thread's bytes.
}

void histogram(const unsigned char* in, unsigned* bins, int n) {
  const int blocks = (n + kThreads - 1) / kThreads;
  count<<<blocks, kThreads>>>(in, bins, n);
}
