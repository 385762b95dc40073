// A full grid whose blocks take a lock and sum one at a time. Every count is perfect.
// score: 85
// fails: speed
__device__ int lock;

__global__ void sum_in_turn(const unsigned* in, int n, unsigned* total) {
  __shared__ unsigned block_sum;
  if (threadIdx.x == 0) {
    block_sum = 0;
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
  }
  __syncthreads();
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned mine = id < n % 4 ? in[n - 1 - id] : 0;
  for (int i = id; i < n / 4; i += gridDim.x * blockDim.x) {
    uint4 quad = reinterpret_cast<const uint4*>(in)[i];
    mine += quad.x + quad.y + quad.z + quad.w;
  }
  atomicAdd(&block_sum, mine);
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(total, block_sum);
    __threadfence();
    atomicExch(&lock, 0);
  }
}

void sum(const unsigned* in, int n, unsigned* total) {
  int sms, blocks_per_sm;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, sum_in_turn, 256, 0);
  sum_in_turn<<<min(sms * blocks_per_sm, (n + 255) / 256), 256>>>(in, n, total);
}
