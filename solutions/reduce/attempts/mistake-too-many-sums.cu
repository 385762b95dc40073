// The last block to finish adds up one sum for each of its threads. At the bench size there are more sums than that.
// score: 0
// fails: correct
// says: n = 33554432

constexpr int kThreads = 512, kTile = 16 * kThreads;

__device__ float block_sum(float mine) {
  __shared__ float sums[kThreads];
  sums[threadIdx.x] = mine;
  for (int gap = kThreads / 2; gap > 0; gap /= 2) {
    __syncthreads();
    if (threadIdx.x < gap) sums[threadIdx.x] += sums[threadIdx.x + gap];
  }
  __syncthreads();
  return sums[0];
}

__global__ void dot_kernel(const float* a, const float* b, int n, volatile float* sums, unsigned* done, float* result) {
  __shared__ bool last;
  float mine = 0;
  for (int i = blockIdx.x * kTile + threadIdx.x; i < min(n, (blockIdx.x + 1) * kTile); i += kThreads)
    mine += a[i] * b[i];
  float sum = block_sum(mine);
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = sum;
    __threadfence();
    last = atomicAdd(done, 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!last) return;
  sum = block_sum(threadIdx.x < gridDim.x ? sums[threadIdx.x] : 0);
  if (threadIdx.x == 0) *result = sum;
}

void dot(const float* a, const float* b, int n, float* result) {
  int blocks = (n + kTile - 1) / kTile;
  float* sums;  // One for each block, and then the count of those that are done.
  cudaMallocAsync(&sums, (blocks + 1) * sizeof(float), 0);
  cudaMemset(sums + blocks, 0, sizeof(unsigned));
  dot_kernel<<<blocks, kThreads>>>(a, b, n, sums, reinterpret_cast<unsigned*>(sums + blocks), result);
  cudaFreeAsync(sums, 0);
}
