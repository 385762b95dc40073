// The textbook reduction whose last warp skips the barriers. Lanes have not run in lockstep since Volta: it is a race.
// score: 0
// fails: race-free

__global__ void sum_tree(const unsigned* in, int n, unsigned* total) {
  __shared__ volatile unsigned tree[256];
  int t = threadIdx.x;
  unsigned mine = 0;
  for (int i = blockIdx.x * 256 + t; i < n; i += gridDim.x * 256) mine += in[i];
  tree[t] = mine;
  __syncthreads();
  for (int half = 128; half > 32; half /= 2) {
    if (t < half) tree[t] = tree[t] + tree[t + half];
    __syncthreads();
  }
  if (t < 32)
    for (int half = 32; half > 0; half /= 2) tree[t] = tree[t] + tree[t + half];
  if (t == 0) atomicAdd(total, tree[0]);
}

void sum(const unsigned* in, int n, unsigned* total) {
  int sms, blocks_per_sm;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, sum_tree, 256, 0);
  sum_tree<<<min(sms * blocks_per_sm, (n + 255) / 256), 256>>>(in, n, total);
}
