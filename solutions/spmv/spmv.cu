// Every warp takes an equal share of the entries, whichever rows they are in, and adds each row's part to y.
// score: 100

constexpr int kThreads = 128, kMostBlocks = 4096;  // Enough to fill an H100 twice.
constexpr int kChunk = 256;                        // Entries that a warp takes at a time.

// The row that holds an entry: the last one that starts at or before it.
__device__ int row_of(int entry, const int* row_starts, int n) {
  int low = 0, high = n;
  while (high - low > 1) {
    int middle = (low + high) / 2;
    if (row_starts[middle] <= entry) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

__global__ void __launch_bounds__(kThreads, 16)
    multiply_shares(const int* __restrict__ row_starts, const int* __restrict__ columns,
                    const float* __restrict__ values, const float* __restrict__ x, float* y, int n) {
  __shared__ float of_warp[kThreads / 32][kChunk];
  float* products = of_warp[threadIdx.x / 32];
  int warp = (blockIdx.x * kThreads + threadIdx.x) / 32, warps = gridDim.x * kThreads / 32, lane = threadIdx.x % 32;
  int entries = row_starts[n], share = (entries / (warps * kChunk) + 1) * kChunk;
  int begin = warp * share, stop = min(begin + share, entries);
  if (begin >= stop) return;

  int row = row_of(begin, row_starts, n) + lane;
  for (int first = begin; first < stop; first += kChunk) {
    int end = min(first + kChunk, stop);
    // Lanes past the end repeat the last entry. With no branch, all of a lane's loads can be under way at once.
    // `__ldcs` says that a value is needed only once, so that the matrix does not push x and y out of the caches.
    for (int turn = 0; turn < kChunk / 32; ++turn) {
      int i = min(first + 32 * turn + lane, end - 1);
      products[32 * turn + lane] = __ldcs(&values[i]) * x[__ldcs(&columns[i])];
    }
    __syncwarp();

    for (; row < n && row_starts[row] < end; row += 32) {
      int from = max(row_starts[row], first), to = min(row_starts[row + 1], end);
      float sum = 0;
      for (int i = from; i < to; ++i) sum += products[i - first];
      atomicAdd(&y[row], sum);
      if (row_starts[row + 1] > end) break;  // This row goes on in the next chunk.
    }
    __syncwarp();
  }
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n) {
  cudaMemsetAsync(y, 0, n * sizeof(float));
  multiply_shares<<<min((n + 63) / 64, kMostBlocks), kThreads>>>(row_starts, columns, values, x, y, n);
}
