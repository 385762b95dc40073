// Each thread sums a contiguous run, as it would on a CPU. Neighbouring lanes are then a whole run apart.
// score: 85
// fails: coalesced-loads, speed

__global__ void sum_runs(const unsigned* in, int n, int run, unsigned* total) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * run;
  unsigned mine = 0;
  for (int i = first; i < min(n, first + run); ++i) mine += in[i];
  atomicAdd(total, mine);
}

void sum(const unsigned* in, int n, unsigned* total) {
  int sms, blocks_per_sm;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, sum_runs, 256, 0);
  int blocks = min(sms * blocks_per_sm, (n + 255) / 256);
  sum_runs<<<blocks, 256>>>(in, n, (n + blocks * 256 - 1) / (blocks * 256), total);
}
