// A block takes 128 rows and multiplies their entries together. Its lanes are busy, but one block has the longest row.
// score: 50
// fails: speed

constexpr int kThreads = 128, kChunk = 8 * kThreads;

__global__ void multiply_rows(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                              int n) {
  __shared__ float products[kChunk];
  int top = blockIdx.x * kThreads, row = top + threadIdx.x;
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

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n) {
  multiply_rows<<<(n + kThreads - 1) / kThreads, kThreads>>>(row_starts, columns, values, x, y, n);
}
