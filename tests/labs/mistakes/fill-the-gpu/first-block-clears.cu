// score: 0
// fails: correct
// says: blocks and warps ran in reverse order
//
// Block 0 need not be the first to run.

constexpr int kThreads = 256;

__device__ unsigned my_share(const unsigned* in, int n) {
  unsigned mine = 0;
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) mine += in[i];
  return mine;
}

__global__ void add(const unsigned* in, int n, unsigned* total) {
  if (blockIdx.x == 0 && threadIdx.x == 0) atomicExch(total, 0);
  __syncthreads();
  atomicAdd(total, my_share(in, n));
}

void sum(const unsigned* in, int n, unsigned* total) {
  int multiprocessors = 0, blocks = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, kThreads, 0);
  add<<<min(multiprocessors * blocks, (n + kThreads - 1) / kThreads), kThreads>>>(in, n, total);
}
