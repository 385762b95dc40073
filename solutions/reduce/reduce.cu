// Each thread adds two products in a register. Shuffles add up a warp, and one atomic hands in the block.
// score: 100

constexpr int kThreads = 512, kEach = 2, kTile = kThreads * kEach;

// Lane 0 gets the sum of the warp's values.
__device__ float warp_sum(float value) {
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_down_sync(0xffffffff, value, gap);
  return value;
}

__global__ void dot_kernel(const float* a, const float* b, int n, float* result) {
  __shared__ float warp_sums[kThreads / 32];
  int t = threadIdx.x;
  float mine = 0;
  for (int turn = 0; turn < kEach; ++turn) {
    int i = blockIdx.x * kTile + turn * kThreads + t;
    if (i < n) mine += a[i] * b[i];
  }

  mine = warp_sum(mine);
  if (t % 32 == 0) warp_sums[t / 32] = mine;
  __syncthreads();

  if (t < 32) {
    float total = warp_sum(t < kThreads / 32 ? warp_sums[t] : 0);
    if (t == 0) atomicAdd(result, total);
  }
}

void dot(const float* a, const float* b, int n, float* result) {
  cudaMemset(result, 0, sizeof(float));
  dot_kernel<<<(n + kTile - 1) / kTile, kThreads>>>(a, b, n, result);
}
