// Each thread adds two products in a register, so there are half as many trees.
// score: 85-95
// fails: few-instructions

constexpr int kThreads = 512, kEach = 2, kTile = kThreads * kEach;

__global__ void dot_kernel(const float* a, const float* b, int n, float* result) {
  __shared__ float sums[kThreads];
  int t = threadIdx.x;
  float mine = 0;
  for (int turn = 0; turn < kEach; ++turn) {
    int i = blockIdx.x * kTile + turn * kThreads + t;
    if (i < n) mine += a[i] * b[i];
  }
  sums[t] = mine;
  __syncthreads();

  for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (t < gap) sums[t] += sums[t + gap];
    __syncthreads();
  }
  if (t == 0) atomicAdd(result, sums[0]);
}

void dot(const float* a, const float* b, int n, float* result) {
  cudaMemset(result, 0, sizeof(float));
  dot_kernel<<<(n + kTile - 1) / kTile, kThreads>>>(a, b, n, result);
}
