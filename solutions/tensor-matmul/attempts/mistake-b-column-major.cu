// b is declared col_major, as in many examples, so each of its fragments is transposed.
// score: 0
// fails: correct, reuse

#include <mma.h>

using namespace nvcuda;

constexpr int kWarps = 4;  // Along each side of a block.

__global__ void multiply(const __half* a, const __half* b, float* c, int m, int k, int n) {
  const int row = (blockIdx.y * kWarps + threadIdx.z) * 16;
  const int col = (blockIdx.x * kWarps + threadIdx.y) * 16;
  if (row >= m || col >= n) return;

  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a_part;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> b_part;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int i = 0; i < k; i += 16) {
    wmma::load_matrix_sync(a_part, &a[row * k + i], k);
    wmma::load_matrix_sync(b_part, &b[i * n + col], n);
    wmma::mma_sync(sum, a_part, b_part, sum);
  }
  wmma::store_matrix_sync(&c[row * n + col], sum, n, wmma::mem_row_major);
}

void tensor_matmul(const __half* a, const __half* b, float* c, int m, int k, int n) {
  const int side = kWarps * 16;
  multiply<<<dim3((n + side - 1) / side, (m + side - 1) / side), dim3(32, kWarps, kWarps)>>>(a, b, c, m, k, n);
}
