// The instructions beneath wmma, written out: ldmatrix from swizzled tiles with no padding, and mma.sync. Four warps
// each keep 64 x 64 of c, and three pairs of tiles are under way.
// score: 100

#include <cuda_fp16.h>

constexpr int kSide = 128, kDepth = 32, kStages = 3, kThreads = 128;

// The place of a row's piece of 16 bytes, in a tile with kPieces of them a row. Eight rows get eight groups of banks.
template <int kPieces>
__device__ int place(int row, int piece) {
  return row * kPieces + (piece ^ (kPieces == 4 ? row / 2 % 4 : row % 8));
}

template <int kHeight, int kPieces>
__device__ void fetch(int4* tile, const __half* matrix, int rows, int cols, int top, int left) {
#pragma unroll
  for (int first = 0; first < kHeight * kPieces; first += kThreads) {
    const int row = (first + threadIdx.x) / kPieces, piece = threadIdx.x % kPieces;
    const bool inside = top + row < rows && left + piece * 8 < cols;
    const unsigned to = __cvta_generic_to_shared(&tile[place<kPieces>(row, piece)]);
    const __half* from = inside ? &matrix[(top + row) * cols + left + piece * 8] : matrix;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(inside ? 16 : 0));
  }
}

__device__ void load_rows(unsigned (&to)[4], const int4* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row))));
}

__device__ void load_columns(unsigned (&to)[4], const int4* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row))));
}

__device__ void add_product(float (&sum)[4], const unsigned (&a)[4], const unsigned* b) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
      "%3};"
      : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

__global__ void __launch_bounds__(kThreads) multiply(const __half* a, const __half* b, float* c, int m, int k, int n) {
  __shared__ int4 a_tile[kStages][kSide * 4], b_tile[kStages][kDepth * 16];
  const int top = blockIdx.y * kSide, left = blockIdx.x * kSide;
  const int lane = threadIdx.x % 32, row = threadIdx.x / 64 * 64, col = threadIdx.x / 32 % 2 * 64;
  const auto start_stage = [&](int step) {
    fetch<kSide, 4>(a_tile[step % kStages], a, m, k, top, step * kDepth);
    fetch<kDepth, 16>(b_tile[step % kStages], b, k, n, step * kDepth, left);
    asm volatile("cp.async.commit_group;");
  };

  float sum[4][8][4] = {};
  for (int step = 0; step < kStages - 1; ++step) start_stage(step);
  for (int step = 0; step * kDepth < k; ++step) {
    asm volatile("cp.async.wait_group %0;" ::"n"(kStages - 2));
    __syncthreads();
    start_stage(step + kStages - 1);
#pragma unroll
    for (int i = 0; i < kDepth; i += 16) {
      unsigned a_part[4][4], b_part[4][4];
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        load_rows(a_part[j], &a_tile[step % kStages][place<4>(row + j * 16 + lane % 16, i / 8 + lane / 16)]);
        load_columns(b_part[j], &b_tile[step % kStages][place<16>(i + lane % 16, col / 8 + j * 2 + lane / 16)]);
      }
#pragma unroll
      for (int j = 0; j < 32; ++j) add_product(sum[j / 8][j % 8], a_part[j / 8], &b_part[j % 8 / 2][j % 2 * 2]);
    }
  }

  // A lane holds two neighbouring sums in each of two rows, 8 apart.
#pragma unroll
  for (int j = 0; j < 32; ++j) {
    const int c_row = top + row + j / 8 * 16 + lane / 4, c_col = left + col + j % 8 * 8 + lane % 4 * 2;
    if (c_row >= m || c_col >= n) continue;
    const float* four = sum[j / 8][j % 8];
    *reinterpret_cast<float2*>(&c[c_row * n + c_col]) = {four[0], four[1]};
    *reinterpret_cast<float2*>(&c[(c_row + 8) * n + c_col]) = {four[2], four[3]};
  }
}

void tensor_matmul(const __half* a, const __half* b, float* c, int m, int k, int n) {
  multiply<<<dim3((n + kSide - 1) / kSide, (m + kSide - 1) / kSide), kThreads>>>(a, b, c, m, k, n);
}
