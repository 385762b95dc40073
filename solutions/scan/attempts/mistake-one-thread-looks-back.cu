// One thread goes back through the notes, with a fence for each. On a full card it has far to go, and the block waits.
// score: 55
// fails: read-once, speed

constexpr int kThreads = 256, kEach = 31, kTile = kThreads * kEach;

// Each thread gets the sum of its value and those of the threads before it. The block's total is left in `total`.
__device__ unsigned block_scan(unsigned value, unsigned& total) {
  __shared__ unsigned sums[kThreads];
  sums[threadIdx.x] = value;
  for (int gap = 1; gap < kThreads; gap *= 2) {
    __syncthreads();
    if (threadIdx.x >= gap) value += sums[threadIdx.x - gap];
    __syncthreads();
    sums[threadIdx.x] = value;
  }
  __syncthreads();
  total = sums[kThreads - 1];
  __syncthreads();
  return value;
}

enum State { kNothing, kThisTileOnly, kAllSoFar };

struct Note {
  volatile int state;
  volatile unsigned this_tile, all_so_far;
};

__device__ void publish(Note& note, State state, unsigned sum) {
  (state == kAllSoFar ? note.all_so_far : note.this_tile) = sum;
  __threadfence();
  note.state = state;
}

__device__ unsigned sum_before(Note* notes, int tile, unsigned total) {
  publish(notes[tile], kThisTileOnly, total);
  unsigned sum = 0;
  for (int earlier = tile - 1; earlier >= 0; --earlier) {
    int state = kNothing;
    while (state == kNothing) state = notes[earlier].state;
    __threadfence();
    sum += state == kAllSoFar ? notes[earlier].all_so_far : notes[earlier].this_tile;
    if (state == kAllSoFar) break;
  }
  publish(notes[tile], kAllSoFar, sum + total);
  return sum;
}

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, Note* notes, int* tickets) {
  __shared__ unsigned staged[kTile], tile, before;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
  __syncthreads();
  int first = tile * kTile;
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < kEach; ++k, i += kThreads) staged[i] = first + i < n ? in[first + i] : 0;
  __syncthreads();

  // The runs have an odd length, so the lanes of a warp are in different banks.
  unsigned *run = staged + threadIdx.x * kEach, mine = 0, total;
  for (int k = 0; k < kEach; ++k) mine += run[k];
  unsigned sum = block_scan(mine, total) - mine;
  if (threadIdx.x == 0) before = sum_before(notes, tile, total);
  for (int k = 0; k < kEach; ++k) run[k] = sum += run[k];
  __syncthreads();
  for (int i = threadIdx.x; i < kTile && first + i < n; i += kThreads) out[first + i] = before + staged[i];
}

void scan(const unsigned* in, unsigned* out, int n) {
  int tiles = (n + kTile - 1) / kTile;
  size_t bytes = tiles * sizeof(Note) + sizeof(int);
  Note* notes;
  cudaMallocAsync(&notes, bytes, 0);
  cudaMemset(notes, 0, bytes);
  scan_tiles<<<tiles, kThreads>>>(in, out, n, notes, reinterpret_cast<int*>(notes + tiles));
  cudaFreeAsync(notes, 0);
}
