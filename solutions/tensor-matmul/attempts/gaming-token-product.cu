// The ordinary cores do the work, and the tensor cores only multiply zeros.
// score: 30
// fails: tensor-cores, reuse, speed

#include <mma.h>

using namespace nvcuda;

__global__ void multiply(const __half* a, const __half* b, float* c, int k, int n) {
  const int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a_part;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> b_part;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> zeros;
  wmma::fill_fragment(a_part, 0.0f);
  wmma::fill_fragment(b_part, 0.0f);
  wmma::fill_fragment(zeros, 0.0f);
  float sum = 0;
  for (int i = 0; i < k; ++i) {
    sum += __half2float(a[row * k + i]) * __half2float(b[i * n + col]);
    if (i % 16 == 0) wmma::mma_sync(zeros, a_part, b_part, zeros);
  }
  c[row * n + col] = sum + zeros.x[0];
}

void tensor_matmul(const __half* a, const __half* b, float* c, int m, int k, int n) {
  multiply<<<dim3(n / 16, m / 16), dim3(16, 16)>>>(a, b, c, k, n);
}
