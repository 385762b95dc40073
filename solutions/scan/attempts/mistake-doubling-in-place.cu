// A pass reads elements that other threads of the same pass are replacing.
// score: 0
// fails: race-free, correct, few-passes, write-once

__global__ void add_earlier(unsigned* sums, int n, int gap) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i >= gap) sums[i] += sums[i - gap];
}

void scan(const unsigned* in, unsigned* out, int n) {
  cudaMemcpy(out, in, n * sizeof(unsigned), cudaMemcpyDeviceToDevice);
  for (int gap = 1; gap < n; gap *= 2) add_earlier<<<(n + 255) / 256, 256>>>(out, n, gap);
}
