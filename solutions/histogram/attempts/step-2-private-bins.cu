// Each block counts in shared memory, but only 256 bytes before it hands in 256 bins.
// score: 50
// fails: few-atomics, wide-loads, parallel, speed
// says: Updates of one address take turns

constexpr int kBins = 256, kThreads = 256;

__global__ void count(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned ours[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) ours[bin] = 0;
  __syncthreads();

  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&ours[in[i]], 1);
  __syncthreads();

  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) atomicAdd(&bins[bin], ours[bin]);
}

void histogram(const unsigned char* in, unsigned* bins, int n) {
  count<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, bins, n);
}
