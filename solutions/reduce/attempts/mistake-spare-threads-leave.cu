// Threads past n leave at once, and the tree adds in the words that they never wrote.
// score: 0
// fails: correct

constexpr int kThreads = 512;

__global__ void dot_kernel(const float* a, const float* b, int n, float* result) {
  __shared__ float sums[kThreads];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  if (i >= n) return;
  sums[t] = a[i] * b[i];
  __syncthreads();

  for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (t < gap) sums[t] += sums[t + gap];
    __syncthreads();
  }
  if (t == 0) atomicAdd(result, sums[0]);
}

void dot(const float* a, const float* b, int n, float* result) {
  cudaMemset(result, 0, sizeof(float));
  dot_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(a, b, n, result);
}
