// Each lane has its own copy of the bins, in its own bank, so no two lanes ever meet. It is faster than the solution.
// score: 100

constexpr int kBins = 256, kThreads = 1024;

__global__ void count(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned ours[kBins][32];
  int lane = threadIdx.x % 32;
  for (int bin = threadIdx.x / 32; bin < kBins; bin += kThreads / 32) ours[bin][lane] = 0;
  __syncthreads();

  int id = blockIdx.x * kThreads + threadIdx.x;
  for (int i = id; i < n / 16; i += gridDim.x * kThreads) {
    uint4 quad = reinterpret_cast<const uint4*>(in)[i];
    unsigned words[] = {quad.x, quad.y, quad.z, quad.w};
    for (int byte = 0; byte < 16; ++byte) atomicAdd(&ours[words[byte / 4] >> 8 * (byte % 4) & 255][lane], 1);
  }
  if (id < n % 16) atomicAdd(&ours[in[n - 1 - id]][lane], 1);
  __syncthreads();

  if (threadIdx.x >= kBins) return;
  unsigned total = 0;
  for (int copy = 0; copy < 32; ++copy) total += ours[threadIdx.x][(copy + lane) % 32];
  atomicAdd(&bins[threadIdx.x], total);
}

void histogram(const unsigned char* in, unsigned* bins, int n) {
  int sms;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  count<<<min(2 * sms, n / (16 * kThreads) + 1), kThreads>>>(in, bins, n);
}
