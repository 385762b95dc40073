// No shuffles: a tile is staged in shared memory, and each thread scans a run of it. The notes have a flag apart from
// their sums, with fences between.
// score: 100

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

// The first warp adds to `before`, which starts at 0.
__device__ void look_back(Note* notes, int tile, unsigned total, unsigned& before) {
  int lane = threadIdx.x;
  if (lane == 0) publish(notes[tile], kThisTileOnly, total);
  unsigned complete = 0;
  for (int earlier = tile - 1 - lane; complete == 0; earlier -= 32) {
    int state = earlier < 0 ? kAllSoFar : kNothing;
    while (state == kNothing) state = notes[earlier].state;
    __threadfence();
    complete = __ballot_sync(0xffffffff, state == kAllSoFar);
    if (earlier >= 0 && (complete == 0 || lane < __ffs(complete)))
      atomicAdd(&before, state == kAllSoFar ? notes[earlier].all_so_far : notes[earlier].this_tile);
  }
  __syncwarp();
  if (lane == 0) publish(notes[tile], kAllSoFar, before + total);
}

__global__ void scan_tiles(const unsigned* in, unsigned* out, int n, Note* notes, int* tickets) {
  __shared__ unsigned staged[kTile], tile, before;
  if (threadIdx.x == 0) {
    tile = atomicAdd(tickets, 1);
    before = 0;
  }
  __syncthreads();
  int first = tile * kTile;
#pragma unroll
  for (int k = 0, i = threadIdx.x; k < kEach; ++k, i += kThreads) staged[i] = first + i < n ? in[first + i] : 0;
  __syncthreads();

  // The runs have an odd length, so the lanes of a warp are in different banks.
  unsigned *run = staged + threadIdx.x * kEach, mine = 0, total;
  for (int k = 0; k < kEach; ++k) mine += run[k];
  unsigned sum = block_scan(mine, total) - mine;
  if (threadIdx.x < 32) look_back(notes, tile, total, before);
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
