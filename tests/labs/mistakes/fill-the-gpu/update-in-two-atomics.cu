// score: 0
// fails: correct
// says: took turns at each atomic or volatile access
// says: Look at lines 23 and 24
//
// Another block can come between the read and the write.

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
  __syncthreads();
  if (threadIdx.x != 0) return;
  const unsigned so_far = atomicAdd(total, 0);
  atomicExch(total, so_far + block_total);
}

void sum(const unsigned* in, int n, unsigned* total) {
  int multiprocessors = 0, blocks = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, kThreads, 0);
  add<<<min(multiprocessors * blocks, (n + kThreads - 1) / kThreads), kThreads>>>(in, n, total);
}
