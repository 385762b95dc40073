// score: 0
// says: which is not a kept value

#include "compact.hpp"

__global__ void keep_positive(const int* in, int* out, int* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] > 0) out[atomicAdd(total, 1)] = i;
}

int compact(const int* in, int* out, int n) {
  if (n == 0) return 0;
  int* total;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  keep_positive<<<(n + 255) / 256, 256>>>(in, out, total, n);
  int kept;
  cudaMemcpy(&kept, total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(total);
  return kept;
}
