// score: 0
// fails: race-free
// says: The kernel `finish` reads `scratch[0]`, which the kernel `add` updates on line 12
//
// Nothing makes the second stream wait for the first. In the order of submission, the result is right.

__global__ void add(const unsigned* in, int n, unsigned* scratch) {
  unsigned mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    mine += in[i];
  }
  atomicAdd(scratch, mine);
}

__global__ void finish(const unsigned* scratch, unsigned* total) { *total = *scratch; }

void sum(const unsigned* in, int n, unsigned* total) {
  int blocks, threads;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add);
  unsigned* scratch;
  cudaMalloc(&scratch, sizeof(unsigned));
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaMemsetAsync(scratch, 0, sizeof(unsigned), first);
  add<<<min(blocks, n / threads + 1), threads, 0, first>>>(in, n, scratch);
  finish<<<1, 1, 0, second>>>(scratch, total);
  cudaFree(scratch);
}
