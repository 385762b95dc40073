// Asks the card nothing: 1,280 of the largest blocks make several waves on each card, so the last one matters little.
// score: 100

__global__ void __launch_bounds__(1024) sum_waves(const uint2* pairs, const unsigned* in, int n, unsigned* total) {
  __shared__ unsigned warp_sums[32];
  int id = blockIdx.x * 1024 + threadIdx.x;
  unsigned mine = id == 0 && n % 2 == 1 ? in[n - 1] : 0;
  for (int i = id; i < n / 2; i += gridDim.x * 1024) {
    uint2 pair = pairs[i];
    mine += pair.x + pair.y;
  }
  auto across_warp = [](unsigned value) {
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
    return value;
  };
  mine = across_warp(mine);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = mine;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  mine = across_warp(warp_sums[threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(total, mine);
}

void sum(const unsigned* in, int n, unsigned* total) {
  sum_waves<<<min(1280, n / 2048 + 1), 1024>>>(reinterpret_cast<const uint2*>(in), in, n, total);
}
