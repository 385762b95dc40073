#include "compact.hpp"

__global__ void keep_positive(const int* in, int* out, int* total, int n) {
  __shared__ int in_block, first;
  if (threadIdx.x == 0) in_block = 0;
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int value = i < n ? in[i] : 0;
  const int place = value > 0 ? atomicAdd(&in_block, 1) : 0;
  __syncthreads();
  if (threadIdx.x == 0) first = atomicAdd(total, in_block);
  __syncthreads();
  if (value > 0) out[first + place] = value;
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
