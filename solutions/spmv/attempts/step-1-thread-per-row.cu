// A thread for each row.
// score: 30
// fails: coalesced, active-lanes, speed
// says: from only 4.3 of 32 lanes

__global__ void multiply_rows(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                              int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  float sum = 0;
  for (int i = row_starts[row]; i < row_starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
  y[row] = sum;
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n) {
  multiply_rows<<<(n + 255) / 256, 256>>>(row_starts, columns, values, x, y, n);
}
