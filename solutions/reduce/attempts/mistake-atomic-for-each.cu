// Every product goes straight to the result, and waits its turn there.
// score: 30
// fails: full-warps, few-instructions, parallel, speed

__global__ void dot_kernel(const float* a, const float* b, int n, float* result) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(result, a[i] * b[i]);
}

void dot(const float* a, const float* b, int n, float* result) {
  cudaMemset(result, 0, sizeof(float));
  dot_kernel<<<(n + 255) / 256, 256>>>(a, b, n, result);
}
