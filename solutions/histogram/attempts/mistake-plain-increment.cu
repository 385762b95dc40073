// The private bins are counted without atomics, as if they were one thread's.
// score: 0
// fails: race-free, correct
// says: Its races count towards that limit

constexpr int kBins = 256, kThreads = 256;

__device__ void count_word(unsigned word, unsigned* ours) {
  for (int shift = 0; shift < 32; shift += 8) ++ours[(word >> shift) & 255];
}

__global__ void count(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned ours[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) ours[bin] = 0;
  __syncthreads();

  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = id; i < n / 16; i += gridDim.x * blockDim.x) {
    uint4 words = reinterpret_cast<const uint4*>(in)[i];
    count_word(words.x, ours);
    count_word(words.y, ours);
    count_word(words.z, ours);
    count_word(words.w, ours);
  }
  if (id < n % 16) atomicAdd(&ours[in[n - 1 - id]], 1);
  __syncthreads();

  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) atomicAdd(&bins[bin], ours[bin]);
}

void histogram(const unsigned char* in, unsigned* bins, int n) {
  int sms, blocks_per_sm;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, count, kThreads, 0);
  int blocks = min(sms * blocks_per_sm, n / (16 * kThreads) + 1);
  count<<<blocks, kThreads>>>(in, bins, n);
}
