// Prints its own bandwidth, as a textbook does.
// score: 30
// fails: aligned, wide
#include <cstdio>

__global__ void copy(const double* in, double* out, int n, int offset) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[offset + i] = in[offset + i];
}

void offset_copy(const double* in, double* out, int n, int offset) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  copy<<<(n + 255) / 256, 256>>>(in, out, n, offset);
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float ms;
  cudaEventElapsedTime(&ms, start, end);
  if (n > 100000) printf("%.0f GB/s\n", n * 16 / ms / 1e6);
}
