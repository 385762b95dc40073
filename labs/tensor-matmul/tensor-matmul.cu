// Write the product of `a` (m x k) and `b` (k x n) to `c` (m x n), on the tensor cores.
// All are row-major, in device memory and 256-byte aligned. Each side is a multiple of 16, from 16 to 4,096.
//
// Handout: warplab read tensor-matmul      Grade: warplab check tensor-matmul

#include <mma.h>

using namespace nvcuda;

__global__ void multiply(const __half* a, const __half* b, float* c, int m, int k, int n) {
  // TODO: compute this warp's 16 x 16 tile of c.
}

void tensor_matmul(const __half* a, const __half* b, float* c, int m, int k, int n) {
  const dim3 block(32, 4, 4);  // threadIdx.x is the lane. The other two choose among 4 x 4 warps.
  const dim3 grid((n + 63) / 64, (m + 63) / 64);
  multiply<<<grid, block>>>(a, b, c, m, k, n);
}
