// Each lane takes one entry, so rows are cut off after 32.
// score: 0
// fails: correct, active-lanes

constexpr int kWarps = 8;

__global__ void multiply_rows(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                              int n) {
  int row = blockIdx.x * kWarps + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (row >= n) return;
  float sum = 0;
  int i = row_starts[row] + lane;
  if (i < row_starts[row + 1]) sum = values[i] * x[columns[i]];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (lane == 0) y[row] = sum;
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n) {
  multiply_rows<<<(n + kWarps - 1) / kWarps, 32 * kWarps>>>(row_starts, columns, values, x, y, n);
}
