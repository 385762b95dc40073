// Kernels that use tensor cores and the copies that feed them, rightly and wrongly.
// A comment that starts with "at:" names its line.
#include <cuda_pipeline_primitives.h>
#include <mma.h>

#define KERNEL extern "C" __global__ void

using namespace nvcuda::wmma;
using Sums = fragment<accumulator, 16, 16, 16, int>;

// Warp 0 fills a tile that warp 1 multiplies by itself.
KERNEL square(int*, int* out, int barrier) {
  __shared__ __align__(32) signed char tile[256];
  for (int i = threadIdx.x; i < 256 && threadIdx.x < 32; i += 32) tile[i] = i / 16 == i % 16 ? 3 : 0;
  if (barrier) __syncthreads();
  if (threadIdx.x < 32) return;
  fragment<matrix_a, 16, 16, 16, signed char, row_major> a;
  fragment<matrix_b, 16, 16, 16, signed char, row_major> b;
  Sums c;
  fill_fragment(c, 1);
  load_matrix_sync(a, tile, 16);
  load_matrix_sync(b, tile, 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major);
}

__device__ void copy_fragment(const int* from, int* to, int stride) {
  Sums c;
  load_matrix_sync(c, from, stride, mem_row_major);
  store_matrix_sync(to, c, 16, mem_row_major);
}

KERNEL copy_with_stride(int* data, int* out, int stride) { copy_fragment(data, out + blockIdx.x * 8, stride); }

KERNEL copy_by_some_lanes(int* data, int* out, int lanes) {
  if (threadIdx.x < lanes) copy_fragment(data, out, 16);  // at:load
  __syncthreads();
}

KERNEL copy_from_own_address(int* data, int* out, int) { copy_fragment(data + threadIdx.x / 31 * 2, out, 8); }

// After the barrier, stmatrix is the only write to shared memory.
KERNEL store_rows(int*, int* out, int barrier) {
  __shared__ __align__(16) int tile[32];
  __syncthreads();
  if (threadIdx.x < 32) {
    const unsigned row = __cvta_generic_to_shared(tile + threadIdx.x % 8 * 4);
    asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(row), "r"(threadIdx.x) : "memory");
  }
  if (barrier) __syncthreads();
  out[threadIdx.x] = tile[31 - threadIdx.x % 32];
}

// 0 writes the tile again too soon, 1 waits first, and 2 leaves without a wait.
KERNEL reuse_after_bulk_store(int*, int* out, int how) {
  __shared__ __align__(16) int tile[32];
  tile[threadIdx.x] = 7;
  __syncthreads();
  if (threadIdx.x == 0) {
    const unsigned from = __cvta_generic_to_shared(tile);
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 128;" ::"l"(out), "r"(from) : "memory");
    asm volatile("cp.async.bulk.commit_group;");
    if (how == 1) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  }
  __syncthreads();
  if (how == 2) return;
  tile[threadIdx.x] = 8;
  __syncthreads();
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

// Two tiles take turns. Without the barrier, one is fetched again while the other warp may still be reading it.
KERNEL fetch_ahead(int* data, int* out, int barrier) {
  __shared__ int tiles[2][64];
  const auto fetch = [&](int turn) {
    __pipeline_memcpy_async(&tiles[turn % 2][threadIdx.x], &data[turn * 64 + threadIdx.x], sizeof(int));
    __pipeline_commit();
  };
  fetch(0);
  for (int turn = 0; turn < 3; ++turn) {
    fetch(turn + 1);
    __pipeline_wait_prior(1);
    __syncthreads();
    out[threadIdx.x] += tiles[turn % 2][63 - threadIdx.x];
    if (barrier) __syncthreads();
  }
}

KERNEL discard_line(int*, int* out, int) { asm volatile("discard.global.L2 [%0], 128;" ::"l"(out) : "memory"); }
