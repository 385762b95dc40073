// Its author padded the tile by a whole fragment's width, and some of the bank conflicts stayed. Why?
//
//   warplab profile labs/tensor-matmul/puzzle.cu

#include <cuda_pipeline_primitives.h>
#include <mma.h>

using namespace nvcuda;

// One warp copies 16 x 64 halves into rows that are kPitch halves apart, and loads one fragment from there.
template <int kPitch>
__global__ void load_one_fragment(const __half* in, float* out) {
  __shared__ __align__(32) __half tile[16][kPitch];
  for (int i = threadIdx.x * 8; i < 16 * 64; i += 32 * 8) __pipeline_memcpy_async(&tile[i / 64][i % 64], &in[i], 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();

  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> part;
  wmma::load_matrix_sync(part, &tile[0][0], kPitch);
  for (int i = 0; i < part.num_elements; ++i) out[i * 32 + threadIdx.x] = part.x[i];
}

int main() {
  __half* in;
  float* out;
  cudaMalloc(&in, 16 * 64 * sizeof(__half));
  cudaMalloc(&out, 16 * 32 * sizeof(float));
  cudaMemset(in, 0, 16 * 64 * sizeof(__half));
  load_one_fragment<64><<<1, 32>>>(in, out);
  load_one_fragment<64 + 16><<<1, 32>>>(in, out);
  load_one_fragment<64 + 8><<<1, 32>>>(in, out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
