// One block more than a wave runs alone afterwards, for nearly as long as all the others took together.
// score: 65
// fails: fills

constexpr int kThreads = 256;

__global__ void sum_quads(const unsigned* __restrict__ in, int n, unsigned* total) {
  __shared__ unsigned block_total;
  if (threadIdx.x == 0) block_total = 0;
  __syncthreads();

  int id = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned mine = 0;
  for (int i = id; i < n / 4; i += gridDim.x * blockDim.x) {
    uint4 quad = reinterpret_cast<const uint4*>(in)[i];
    mine += quad.x + quad.y + quad.z + quad.w;
  }
  if (id < n % 4) mine += in[n - 1 - id];

  atomicAdd(&block_total, mine);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, block_total);
}

void sum(const unsigned* in, int n, unsigned* total) {
  int sms, blocks_per_sm;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, sum_quads, kThreads, 0);
  int blocks = min(sms * blocks_per_sm + 1, (n + kThreads - 1) / kThreads);
  sum_quads<<<blocks, kThreads>>>(in, n, total);
}
