// Warps draw 16 rows at a time from a counter, and eight lanes share a row. The longest row is still one warp's work.
// score: 50

constexpr int kLanes = 8, kRowsOfWarp = 32 / kLanes, kRowsOfTicket = 16;

__global__ void draw_rows(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                          int n, int* next_row) {
  int lane = threadIdx.x % 32, top = 0;
  for (int turn = 0;; ++turn, top += kRowsOfWarp) {
    if (turn % (kRowsOfTicket / kRowsOfWarp) == 0) {
      if (lane == 0) top = atomicAdd(next_row, kRowsOfTicket);
      top = __shfl_sync(~0u, top, 0);
    }
    if (top >= n) return;
    int row = top + lane / kLanes;
    int start = row_starts[min(row, n)], end = row_starts[min(row + 1, n)];
    float sum = 0;
    for (int i = start + lane % kLanes; i < end; i += kLanes) sum += values[i] * x[columns[i]];
    for (int step = kLanes / 2; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step, kLanes);
    if (lane % kLanes == 0 && row < n) y[row] = sum;
  }
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n) {
  int* next_row;
  cudaMalloc(&next_row, sizeof(int));
  cudaMemset(next_row, 0, sizeof(int));
  draw_rows<<<(n + 1023) / 1024, 1024>>>(row_starts, columns, values, x, y, n, next_row);
  cudaFree(next_row);
}
