// A tree in shared memory, in which every second thread adds, then every fourth. Each warp is mostly idle lanes.
// score: 30
// fails: full-warps, few-instructions, speed

constexpr int kThreads = 512;

__global__ void dot_kernel(const float* a, const float* b, int n, float* result) {
  __shared__ float sums[kThreads];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  sums[t] = i < n ? a[i] * b[i] : 0;
  __syncthreads();

  for (int gap = 1; gap < blockDim.x; gap *= 2) {
    if (t % (2 * gap) == 0) sums[t] += sums[t + gap];
    __syncthreads();
  }
  if (t == 0) atomicAdd(result, sums[0]);
}

void dot(const float* a, const float* b, int n, float* result) {
  cudaMemset(result, 0, sizeof(float));
  dot_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(a, b, n, result);
}
