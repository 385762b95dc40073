// score: 0
// fails: correct
// says: n = 1
//
// Counts on fresh memory being zero, as it often is on a card.

__global__ void add(const unsigned* in, int n, unsigned* scratch) {
  unsigned mine = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) mine += in[i];
  for (int step = 16; step > 0; step /= 2) mine += __shfl_down_sync(~0u, mine, step);
  if (threadIdx.x % 32 == 0) atomicAdd(scratch, mine);
}

__global__ void finish(const unsigned* scratch, unsigned* total) { *total += *scratch; }

static int one_wave() {
  int multiprocessors = 0, blocks = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0);
  return multiprocessors * blocks;
}

void sum(const unsigned* in, int n, unsigned* total) {
  unsigned* scratch;
  cudaMalloc(&scratch, sizeof(unsigned));
  add<<<min(one_wave(), (n + 255) / 256), 256>>>(in, n, scratch);
  finish<<<1, 1>>>(scratch, total);
  cudaFree(scratch);
}
