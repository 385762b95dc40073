// Sixteen bytes a thread, and no loop. The blocks still grow with n, and queue at the global bins.
// score: 75
// fails: speed

constexpr int kBins = 256, kThreads = 256;

__device__ void count_word(unsigned word, unsigned* ours) {
  for (int shift = 0; shift < 32; shift += 8) atomicAdd(&ours[(word >> shift) & 255], 1);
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
  int blocks = n / (16 * kThreads) + 1;
  count<<<blocks, kThreads>>>(in, bins, n);
}
