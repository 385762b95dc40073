// The same additions, made by the first threads of the block. Their words are far apart, and meet in the same banks.
// score: 45
// fails: bank-conflicts, few-instructions, speed

constexpr int kThreads = 512;

__global__ void dot_kernel(const float* a, const float* b, int n, float* result) {
  __shared__ float sums[kThreads];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  sums[t] = i < n ? a[i] * b[i] : 0;
  __syncthreads();

  for (int gap = 1; gap < blockDim.x; gap *= 2) {
    int left = 2 * gap * t;
    if (left < blockDim.x) sums[left] += sums[left + gap];
    __syncthreads();
  }
  if (t == 0) atomicAdd(result, sums[0]);
}

void dot(const float* a, const float* b, int n, float* result) {
  cudaMemset(result, 0, sizeof(float));
  dot_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(a, b, n, result);
}
