// The notes are an array of a fixed size, which is enough for every case but the bench size.
// score: 0
// fails: memory-safe, correct
// says: n = 33554432

// A warp takes kRows rows of 32 neighbouring values, and a block's warps together take one tile.
constexpr int kWarps = 8, kRows = 32, kThreads = 32 * kWarps, kTile = kThreads * kRows;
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

// A tile's note is 0 at first. Then it is a sum, with a flag in the same word, so that both arrive together.
using Note = unsigned long long;
constexpr Note kThisTileOnly = 1ull << 32, kAllSoFar = 2ull << 32;

// One warp adds up the notes before `tile`, 32 at a time, back to the nearest that covers all so far.
__device__ unsigned look_back(const volatile Note* notes, int tile) {
  int lane = threadIdx.x;
  unsigned mine = 0, complete = 0;
  for (int earlier = tile - 1 - lane; complete == 0; earlier -= 32) {
    Note note = earlier < 0 ? kAllSoFar : 0;
    while (note == 0) note = notes[earlier];
    complete = __ballot_sync(kAllLanes, note >= kAllSoFar);
    if (complete == 0 || lane < __ffs(complete)) mine += static_cast<unsigned>(note);
  }
  return __shfl_sync(kAllLanes, warp_scan(mine), 31);
}

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, volatile Note* notes, Note* tickets) {
  // Tiles are handed out as blocks start, so a block only ever waits for one that is already running.
  __shared__ unsigned tile, before;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();

  unsigned sums[kRows];
  unsigned total = scan_tile(in, n, tile, sums);
  if (threadIdx.x < 32) {
    if (threadIdx.x == 0) notes[tile] = kThisTileOnly | total;
    unsigned found = look_back(notes, tile);
    if (threadIdx.x == 0) {
      notes[tile] = kAllSoFar | (found + total);
      before = found;
    }
  }
  __syncthreads();
  store_tile(out, n, tile, sums, before);
}

constexpr int kMostTiles = 4000;
__device__ Note all_notes[kMostTiles + 1];  // The counter of tickets, and then one for each tile.

void scan(const unsigned* in, unsigned* out, int n) {
  Note* notes;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&notes), all_notes);
  cudaMemset(notes, 0, sizeof all_notes);
  scan_tiles<<<(n + kTile - 1) / kTile, kThreads>>>(in, out, n, notes + 1, notes);
}
