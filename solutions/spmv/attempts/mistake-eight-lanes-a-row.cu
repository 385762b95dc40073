// Eight lanes suit the usual row, and make the longest take four times as long.
// score: 50

constexpr int kLanes = 8, kRows = 32;

__global__ void multiply_rows(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                              int n) {
  int row = blockIdx.x * kRows + threadIdx.x / kLanes, lane = threadIdx.x % kLanes;
  int start = row_starts[min(row, n)], end = row_starts[min(row + 1, n)];
  float sum = 0;
  for (int i = start + lane; i < end; i += kLanes) sum += values[i] * x[columns[i]];
  for (int step = kLanes / 2; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step, kLanes);
  if (lane == 0 && row < n) y[row] = sum;
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n) {
  multiply_rows<<<(n + kRows - 1) / kRows, kLanes * kRows>>>(row_starts, columns, values, x, y, n);
}
