// score: 0
// fails: correct
// says: blocks and warps ran in reverse order
//
// The last warp reads the sum with an atomic, which is no race, but nothing says that the others have added theirs.

constexpr int kThreads = 256;

__device__ unsigned my_share(const unsigned* in, int n) {
  unsigned mine = 0;
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) mine += in[i];
  return mine;
}

__global__ void add(const unsigned* in, int n, unsigned* total) {
  __shared__ unsigned block_total;
  if (threadIdx.x == 0) block_total = 0;
  __syncthreads();
  atomicAdd(&block_total, my_share(in, n));
  __syncwarp();
  if (threadIdx.x == kThreads - 1) atomicAdd(total, atomicOr(&block_total, 0));
}

void sum(const unsigned* in, int n, unsigned* total) {
  int multiprocessors = 0, blocks = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, kThreads, 0);
  add<<<min(multiprocessors * blocks, (n + kThreads - 1) / kThreads), kThreads>>>(in, n, total);
}
