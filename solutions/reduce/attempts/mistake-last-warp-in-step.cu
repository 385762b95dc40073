// The last rounds skip the barrier, as old books advise. The lanes of a warp need not run in step, so it is a race.
// score: 0
// fails: race-free
// says: __syncwarp()

constexpr int kThreads = 512;

__global__ void dot_kernel(const float* a, const float* b, int n, float* result) {
  __shared__ volatile float sums[kThreads];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  sums[t] = i < n ? a[i] * b[i] : 0;
  __syncthreads();

  for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (t < gap) sums[t] = sums[t] + sums[t + gap];
    if (gap > 32) __syncthreads();
  }
  if (t == 0) atomicAdd(result, sums[0]);
}

void dot(const float* a, const float* b, int n, float* result) {
  cudaMemset(result, 0, sizeof(float));
  dot_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(a, b, n, result);
}
