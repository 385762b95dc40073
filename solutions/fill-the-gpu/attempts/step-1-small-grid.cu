// A grid-stride loop over 48 blocks: perfect accesses, and most of the card idle.
// score: 65
// fails: fills, speed

__global__ void sum_strided(const unsigned* in, int n, unsigned* total) {
  unsigned mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) mine += in[i];
  atomicAdd(total, mine);
}

void sum(const unsigned* in, int n, unsigned* total) { sum_strided<<<48, 256>>>(in, n, total); }
