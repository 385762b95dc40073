// Set y[r] to the sum of values[i] * x[columns[i]], for i from row_starts[r] up to row_starts[r + 1].
// The matrix is n x n, with n >= 1. A row may be empty, or very long. y does not start as zeros.
// All five arrays are in device memory and 256-byte aligned. Every order of summation gives the same bits.
//
// Handout: warplab read spmv      Grade: warplab check spmv

__global__ void spmv_kernel(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                            int n) {
  // TODO: compute this thread's share of y.
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  spmv_kernel<<<blocks, threads>>>(row_starts, columns, values, x, y, n);
}
