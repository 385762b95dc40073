// score: 100
// fails:
//
// Fences and an atomic ticket order the blocks, and __syncwarp() the lanes: no race.

__device__ unsigned partials[4096];
__device__ unsigned tickets;

__global__ void add(const unsigned* in, int n, unsigned* total) {
  __shared__ unsigned sums[256];
  __shared__ bool last;
  const int t = threadIdx.x;
  unsigned mine = 0;
  for (int i = blockIdx.x * 256 + t; i < n; i += gridDim.x * 256) mine += in[i];
  sums[t] = mine;
  __syncthreads();
  if (t < 32) {
    for (int i = t + 32; i < 256; i += 32) sums[t] += sums[i];
    for (int step = 16; step > 0; step /= 2) {
      __syncwarp();
      if (t < step) sums[t] += sums[t + step];
    }
  }
  if (t == 0) {
    partials[blockIdx.x] = sums[0];
    __threadfence();
    last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!last) return;
  for (int i = t; i < gridDim.x; i += 256) atomicAdd(total, static_cast<volatile unsigned*>(partials)[i]);
}

static int one_wave() {
  int multiprocessors = 0, blocks = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0);
  return multiprocessors * blocks;
}

void sum(const unsigned* in, int n, unsigned* total) { add<<<min(one_wave(), (n + 255) / 256), 256>>>(in, n, total); }
