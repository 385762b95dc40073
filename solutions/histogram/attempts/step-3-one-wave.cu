// One wave of blocks, each of which counts many bytes before it hands in. A request still brings only 32 bytes.
// score: 75
// fails: wide-loads, speed

constexpr int kBins = 256, kThreads = 256;

__global__ void count(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned ours[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) ours[bin] = 0;
  __syncthreads();

  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = id; i < n; i += gridDim.x * blockDim.x) atomicAdd(&ours[in[i]], 1);
  __syncthreads();

  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) atomicAdd(&bins[bin], ours[bin]);
}

void histogram(const unsigned char* in, unsigned* bins, int n) {
  int sms, blocks_per_sm;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, count, kThreads, 0);
  int blocks = min(sms * blocks_per_sm, (n + kThreads - 1) / kThreads);
  count<<<blocks, kThreads>>>(in, bins, n);
}
