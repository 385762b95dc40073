// What students reach for beyond the stubs. nvcc takes all of it, so clangd must too.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <cstdint>
#include <cstdio>
#include <vector>

namespace cg = cooperative_groups;
using namespace nvcuda;

__constant__ float weights[8];
__device__ unsigned finished;

template <int kWidth>
__global__ void __launch_bounds__(256) everyday(const float4* __restrict__ in, float* out, int n) {
  extern __shared__ float dynamic[];
  __shared__ __align__(16) float4 staged[kWidth];
  const int i = min(blockIdx.x * blockDim.x + threadIdx.x, n - 1);
  __pipeline_memcpy_async(&staged[threadIdx.x], &in[i], sizeof(float4));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  float sum = __ldg(in + i).x + __ldcs(in + i).y + __expf(weights[0]) + fmaxf(rsqrtf(2.0f), -FLT_MAX);
#pragma unroll
  for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  dynamic[threadIdx.x] = sum + __popc(__ballot_sync(__activemask(), sum > 0)) + __reduce_add_sync(~0u, i);
  __syncwarp();
  __syncthreads();
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  sum = cg::reduce(warp, warp.shfl_xor(sum, 1), cg::plus<float>());
  __stcs(out + 1, __half2float(__hadd(__float2half(sum), __float2half(1))) + __bfloat162float(__float2bfloat16(sum)));
  atomicAdd(out, std::max(sum, 0.0f));
  __threadfence();
  if (atomicInc(&finished, gridDim.x) == 0) printf("%d\n", __match_any_sync(1, i));
  __nanosleep(10);
  free(malloc(4));
  memcpy(out, &sum, sizeof sum);
  assert(__cvta_generic_to_shared(staged) % 16 == 0);
  asm volatile("prefetch.global.L2 [%0];" ::"l"(in));
  asm("ex2.approx.f32 %0, %1;" : "=f"(out[2]) : "f"(sum));
}

__global__ void product(const half* a, const half* b, float* c) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  wmma::load_matrix_sync(left, a, 16);
  wmma::load_matrix_sync(right, b, 16);
  wmma::mma_sync(sum, left, right, sum);
  wmma::store_matrix_sync(c, sum, 16, wmma::mem_row_major);
}

void launch(const float4* in, float* out, int n) {
  const std::vector<float> host(8);
  cudaMemcpyToSymbol(weights, host.data(), sizeof weights);
  printf("%f\n", fmaxf(expf(1), std::sqrt(2.0f)) + abs(n));
  free(malloc(4));
  int blocks = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, everyday<256>, 256, 0);
  everyday<256><<<min(blocks, max(n / 256, 1)), 256, 1024, cudaStreamPerThread>>>(in, out, n);
}
