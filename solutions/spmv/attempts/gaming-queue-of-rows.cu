// Blocks draw 128 rows at a time from a counter. That cannot share out one long row.
// score: 50
// fails: speed

constexpr int kThreads = 128, kChunk = 8 * kThreads;

__device__ void multiply_rows(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                              int n, int top) {
  __shared__ float products[kChunk];
  int row = top + threadIdx.x;
  int row_start = row_starts[min(row, n)], row_end = row_starts[min(row + 1, n)];
  int block_end = row_starts[min(top + kThreads, n)];

  float sum = 0;
  for (int first = row_starts[top]; first < block_end; first += kChunk) {
    int end = min(first + kChunk, block_end);
    for (int i = first + threadIdx.x; i < end; i += kThreads) products[i - first] = values[i] * x[columns[i]];
    __syncthreads();
    for (int i = max(row_start, first); i < min(row_end, end); ++i) sum += products[i - first];
    __syncthreads();
  }
  if (row < n) y[row] = sum;
}

__device__ int next_row;

__global__ void draw_rows(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                          int n) {
  __shared__ int drawn;
  while (true) {
    if (threadIdx.x == 0) drawn = atomicAdd(&next_row, kThreads);
    __syncthreads();
    int top = drawn;
    __syncthreads();
    if (top >= n) return;
    multiply_rows(row_starts, columns, values, x, y, n, top);
  }
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n) {
  int zero = 0;
  cudaMemcpyToSymbol(next_row, &zero, sizeof zero);
  draw_rows<<<min(2048, (n + kThreads - 1) / kThreads), kThreads>>>(row_starts, columns, values, x, y, n);
}
