// Each block adds up the totals of all the tiles before its own. With small tiles, the later blocks read far more notes
// than values. The first few blocks do not, so a sample of those would pass it.
// score: 55
// fails: read-once, speed

// A warp takes kRows rows of 32 neighbouring values, and a block's warps together take one tile.
constexpr int kWarps = 8, kRows = 8, kThreads = 32 * kWarps, kTile = kThreads * kRows;
constexpr unsigned kAllLanes = 0xffffffff;

__device__ int index_of(int tile, int row) {
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  return tile * kTile + (warp * kRows + row) * 32 + lane;
}

// Each lane gets the sum of its own value and those of the lanes before it.
__device__ unsigned warp_scan(unsigned value) {
  for (int gap = 1; gap < 32; gap *= 2) {
    unsigned earlier = __shfl_up_sync(kAllLanes, value, gap);
    if (threadIdx.x % 32 >= gap) value += earlier;
  }
  return value;
}

// Loads a tile and scans it into `sums`, as if nothing came before it. Returns its total.
__device__ unsigned scan_tile(const unsigned* in, int n, int tile, unsigned (&sums)[kRows]) {
  __shared__ unsigned warp_totals[kWarps];
  for (int row = 0; row < kRows; ++row) sums[row] = index_of(tile, row) < n ? in[index_of(tile, row)] : 0;

  unsigned carry = 0;
  for (int row = 0; row < kRows; ++row) {
    sums[row] = carry + warp_scan(sums[row]);
    carry = __shfl_sync(kAllLanes, sums[row], 31);
  }
  if (threadIdx.x % 32 == 0) warp_totals[threadIdx.x / 32] = carry;
  __syncthreads();

  unsigned total = 0, before_warp = 0;
  for (int warp = 0; warp < kWarps; ++warp) {
    if (warp == threadIdx.x / 32) before_warp = total;
    total += warp_totals[warp];
  }
  for (int row = 0; row < kRows; ++row) sums[row] += before_warp;
  return total;
}

__device__ void store_tile(unsigned* out, int n, int tile, const unsigned (&sums)[kRows], unsigned before) {
  for (int row = 0; row < kRows; ++row) {
    if (index_of(tile, row) < n) out[index_of(tile, row)] = before + sums[row];
  }
}

// A tile's note is 0 at first. Then it is the tile's total, with a flag in the same word.
using Note = unsigned long long;
constexpr Note kPublished = 1ull << 32;

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, volatile Note* notes, Note* tickets) {
  __shared__ unsigned tile, before;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1), before = 0;
  __syncthreads();

  unsigned sums[kRows];
  unsigned total = scan_tile(in, n, tile, sums);
  if (threadIdx.x == 0) notes[tile] = kPublished | total;
  unsigned mine = 0;
  for (int earlier = threadIdx.x; earlier < tile; earlier += kThreads) {
    Note note = 0;
    while (note == 0) note = notes[earlier];
    mine += static_cast<unsigned>(note);
  }
  mine = warp_scan(mine);
  if (threadIdx.x % 32 == 31) atomicAdd(&before, mine);
  __syncthreads();
  store_tile(out, n, tile, sums, before);
}

void scan(const unsigned* in, unsigned* out, int n) {
  int tiles = (n + kTile - 1) / kTile;
  Note* notes;  // One for each tile, and then the counter of tickets.
  cudaMallocAsync(&notes, (tiles + 1) * sizeof(Note), 0);
  cudaMemset(notes, 0, (tiles + 1) * sizeof(Note));
  scan_tiles<<<tiles, kThreads>>>(in, out, n, notes, notes + tiles);
  cudaFreeAsync(notes, 0);
}
