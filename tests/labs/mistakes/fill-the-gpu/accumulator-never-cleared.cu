// score: 0
// says: `acc` was never cleared
//
// The sum comes out one too small, which could pass for lost low bits.

__global__ void add(const unsigned* in, int n, unsigned* acc) {
  unsigned v = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) v += in[i];
  for (int d = 16; d; d /= 2) v += __shfl_xor_sync(~0u, v, d);
  if (threadIdx.x % 32 == 0) atomicAdd(acc, v);
}
__global__ void put(const unsigned* acc, unsigned* total) { *total = *acc; }
void sum(const unsigned* in, int n, unsigned* total) {
  unsigned* acc;
  cudaMalloc(&acc, 4);
  add<<<48, 256>>>(in, n, acc);
  put<<<1, 1>>>(acc, total);
  cudaFree(acc);
}
