// score: 100
// fails:

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

constexpr int kThreads = 256;

__device__ unsigned my_share(const unsigned* in, int n) {
  unsigned mine = 0;
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) mine += in[i];
  return mine;
}

__global__ void add(const unsigned* in, int n, unsigned* total) {
  __shared__ cg::block_tile_memory<kThreads> scratch;  // Only cards before Ampere use it.
  const auto tile = cg::tiled_partition<128>(cg::this_thread_block(scratch));
  const unsigned tile_total = cg::reduce(tile, my_share(in, n), cg::plus<unsigned>());
  if (tile.thread_rank() == 0) atomicAdd(total, tile_total);
}

void sum(const unsigned* in, int n, unsigned* total) {
  int multiprocessors = 0, blocks = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, kThreads, 0);
  add<<<min(multiprocessors * blocks, (n + kThreads - 1) / kThreads), kThreads>>>(in, n, total);
}
