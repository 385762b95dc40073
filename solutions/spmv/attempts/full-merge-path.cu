// The ends of rows and the entries are merged into one list of steps, and every thread takes seven of those.
// score: 100

constexpr int kThreads = 128, kEach = 7, kSteps = kThreads * kEach;

// How many rows have ended after so many steps. The other steps are entries, counted from `first`.
__device__ int rows_ended(int steps, const int* row_ends, int rows, int first, int entries) {
  int low = max(0, steps - entries), high = min(steps, rows);
  while (low < high) {
    int middle = (low + high) / 2;
    if (row_ends[middle] - first < steps - middle) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

__global__ void split(const int* row_starts, int* tops, int n, int entries, int blocks) {
  int block = blockIdx.x * blockDim.x + threadIdx.x;
  if (block <= blocks) tops[block] = rows_ended(min(block * kSteps, n + entries), row_starts + 1, n, 0, entries);
}

__global__ void merge(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                      const int* tops, int all_steps) {
  __shared__ float products[kSteps], sums[kSteps + 1];
  __shared__ int row_ends[kSteps];
  int t = threadIdx.x, top = tops[blockIdx.x], rows = tops[blockIdx.x + 1] - top;
  int before = blockIdx.x * kSteps, steps = min(kSteps, all_steps - before), first = before - top,
      entries = steps - rows;
  for (int i = t; i < entries; i += kThreads) products[i] = values[first + i] * x[columns[first + i]];
  for (int i = t; i < rows; i += kThreads) row_ends[i] = row_starts[top + i + 1];
  for (int i = t; i <= rows; i += kThreads) sums[i] = 0;
  __syncthreads();

  int step = min(t * kEach, steps), last = min(step + kEach, steps);
  int row = rows_ended(step, row_ends, rows, first, entries);
  float sum = 0;
  for (; step < last; ++step) {
    if (row < rows && row_ends[row] - first <= step - row) {
      atomicAdd(&sums[row++], sum);
      sum = 0;
    } else {
      sum += products[step - row];
    }
  }
  // In a long row, a whole warp ends in the same row, and one atomic will do.
  if (__all_sync(~0u, row == __shfl_sync(~0u, row, 0))) {
    for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_down_sync(~0u, sum, lanes);
    if (t % 32 != 0) sum = 0;
  }
  if (sum != 0) atomicAdd(&sums[row], sum);
  __syncthreads();
  for (int i = t; i <= rows; i += kThreads)
    if (sums[i] != 0) atomicAdd(&y[top + i], sums[i]);
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n) {
  int entries, *tops;
  cudaMemcpy(&entries, row_starts + n, sizeof entries, cudaMemcpyDeviceToHost);
  cudaMemset(y, 0, n * sizeof(float));
  int blocks = (n + entries + kSteps - 1) / kSteps;
  cudaMalloc(&tops, (blocks + 1) * sizeof(int));
  split<<<blocks / kThreads + 1, kThreads>>>(row_starts, tops, n, entries, blocks);
  merge<<<blocks, kThreads>>>(row_starts, columns, values, x, y, tops, n + entries);
  cudaFree(tops);
}
