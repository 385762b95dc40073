// Each thread chooses a tile of its own, but a fragment belongs to the whole warp.
// score: 0
// fails: correct
// says: tensor-core instruction with only

#include <mma.h>

using namespace nvcuda;

__global__ void multiply(const __half* a, const __half* b, float* c, int m, int k, int n) {
  const int row = blockIdx.y * 16;
  const int col = (blockIdx.x * 32 + threadIdx.x) * 16;
  if (row >= m || col >= n) return;

  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a_part;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> b_part;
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
  multiply<<<dim3((n / 16 + 31) / 32, m / 16), 32>>>(a, b, c, m, k, n);
}
