// score: 50
// fails: fills, coalesced-loads, speed
//
// Two launches on unordered streams are ordered by a fence and a ticket: whichever ends last adds up both halves.

__device__ unsigned halves[2];
__device__ unsigned tickets;

__global__ void add_half(const unsigned* in, int n, int half, unsigned* total) {
  unsigned mine = 0;
  for (int i = 2 * threadIdx.x + half; i < n; i += 64) mine += in[i];
  for (int step = 16; step > 0; step /= 2) mine += __shfl_down_sync(~0u, mine, step);
  if (threadIdx.x != 0) return;
  halves[half] = mine;
  __threadfence();
  if (atomicInc(&tickets, 1) == 0) return;
  __threadfence();
  *total = mine + __ldcg(&halves[1 - half]);
}

void sum(const unsigned* in, int n, unsigned* total) {
  for (int half = 0; half < 2; ++half) {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    add_half<<<1, 32, 0, stream>>>(in, n, half, total);
    cudaStreamDestroy(stream);
  }
}
