// Kernels whose time goes to moving data: widths, strides, grid sizes, reuse, and the labs' puzzles.
#include "timing.cuh"

template <class T>
__global__ void copy(const T* in, T* out) {
  out[thread_index()] = in[thread_index()];
}

__global__ void strided_load(const float* in, float* out, int stride) {
  out[thread_index()] = in[thread_index() * stride];
}
__global__ void strided_store(const float* in, float* out, int stride) {
  out[thread_index() * stride] = in[thread_index()];
}

__global__ void grid_stride_copy(const float* in, float* out, int n) {
  for (int i = thread_index(); i < n; i += thread_count()) out[i] = in[i];
}

__global__ void chunk_copy(const float* in, float* out, int each) {
  for (int i = thread_index() * each; i < (thread_index() + 1) * each; ++i) out[i] = in[i];
}

template <int Radius>
__global__ void neighbours(const float* in, float* out) {
  float sum = 0;
  for (int k = -Radius; k <= Radius; ++k) sum += in[thread_index() + k];
  out[thread_index()] = sum;
}

template <int Radius>
__global__ void neighbours_tiled(const float* in, float* out) {
  __shared__ float tile[256 + 2 * Radius];
  const int t = threadIdx.x, i = thread_index();
  tile[t + Radius] = in[i];
  if (t < Radius) tile[t] = in[i - Radius], tile[t + 256 + Radius] = in[i + 256];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 2 * Radius; ++k) sum += tile[t + k];
  out[i] = sum;
}

template <class T>
__global__ void halves_by_record(T* records) {
  constexpr int kHalf = 64 / sizeof(T);
  T* record = records + thread_index() * 2 * kHalf;
#pragma unroll
  for (int i = 0; i < kHalf; ++i) record[i] = record[i + kHalf];
}

__global__ void halves_by_word(int* records) {
  const int at = thread_index() / 16 * 32 + thread_index() % 16;
  records[at] = records[at + 16];
}

__global__ void gather(const float* table, const unsigned* places, float* out, unsigned mask) {
  out[thread_index()] = table[places[thread_index()] & mask];
}

__global__ void sweep_again(const float* in, float* out, int n, int passes) {
  float sum = 0;
  for (int pass = 0; pass < passes; ++pass) {
    for (int i = thread_index(); i < n; i += thread_count()) sum += in[(i + pass * 4099 * 256) & (n - 1)];
  }
  out[thread_index()] = sum;
}

template <bool AlongOutput>
__global__ void transpose_direct(const float* in, float* out, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  if (AlongOutput)
    out[y * n + x] = in[x * n + y];
  else
    out[x * n + y] = in[y * n + x];
}

template <int Padding>
__global__ void transpose_tiled(const float* in, float* out, int n) {
  __shared__ float tile[32][32 + Padding];
  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += 8) tile[y][x] = in[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) out[(blockIdx.x * 32 + y) * n + blockIdx.y * 32 + x] = tile[x][y];
}

int main() {
  constexpr int n = 1 << 24;
  float* in = device_array<float>(2 * n + 64, 100) + 32;
  float* out = zeroed_array<float>(2 * n);
  const unsigned* places = device_array<unsigned>(n / 4, 2 * n);

  copy<<<n / 256, 256>>>(in, out), named("copy", "4-byte");
  copy<<<n / 32, 32>>>(in, out), named("copy", "4-byte-blocks-of-32");
  copy<<<n / 1024, 1024>>>(in, out), named("copy", "4-byte-blocks-of-1024");
  copy<<<n / 256, 256>>>(in + 1, out + 1), named("copy", "4-byte-offset");
  copy<<<n / 64, 256>>>((const char*)in, (char*)out), named("copy", "1-byte");
  copy<<<n / 1024, 256>>>((const float4*)in, (float4*)out), named("copy", "16-byte");
  chunk_copy<<<n / 256 / 64, 256>>>(in, out, 64), named("copy", "chunk-per-thread");
  for (int blocks : {1, 48, 192, 528, 1056, 1057, 4224}) {
    char variant[32];
    std::snprintf(variant, sizeof variant, "%d-blocks", blocks);
    grid_stride_copy<<<blocks, 256>>>(in, out, n), named("copy", variant);
  }
  copy<<<16, 256>>>(in, out), named("tiny-copy", "16-blocks");
  copy<<<4096, 256>>>(in, out), named("small-copy", "4096-blocks");

  for (int stride : {2, 8, 32}) {
    char variant[32];
    std::snprintf(variant, sizeof variant, "load-%d", stride);
    strided_load<<<n / 16 / 256, 256>>>(in, out, stride), named("stride", variant);
    std::snprintf(variant, sizeof variant, "store-%d", stride);
    strided_store<<<n / 16 / 256, 256>>>(in, out, stride), named("stride", variant);
  }

  neighbours<1><<<n / 1024, 1024>>>(in, out), named("stencil-3", "direct");
  neighbours_tiled<1><<<n / 256, 256>>>(in, out), named("stencil-3", "tiled");
  neighbours<16><<<n / 256, 256>>>(in, out), named("stencil-33", "direct");
  neighbours_tiled<16><<<n / 256, 256>>>(in, out), named("stencil-33", "tiled");

  halves_by_record<<<n / 16 / 256, 256>>>((int*)out), named("halves", "thread-per-record");
  halves_by_record<<<n / 16 / 256, 256>>>((int4*)out), named("halves", "16-byte");
  halves_by_word<<<n / 256, 256>>>((int*)out), named("halves", "thread-per-word");

  gather<<<n / 4 / 256, 256>>>(in, places, out, (1 << 13) - 1), named("gather", "32-KiB");
  gather<<<n / 4 / 256, 256>>>(in, places, out, (1 << 18) - 1), named("gather", "1-MiB");
  gather<<<n / 4 / 256, 256>>>(in, places, out, (1 << 22) - 1), named("gather", "16-MiB");
  gather<<<n / 4 / 256, 256>>>(in, places, out, 2 * n - 1), named("gather", "128-MiB");

  sweep_again<<<1024, 256>>>(in, out, 1 << 20, 64), named("reread", "4-MiB");
  sweep_again<<<1024, 256>>>(in, out, 1 << 22, 16), named("reread", "16-MiB");
  sweep_again<<<1024, 256>>>(in, out, 1 << 25, 2), named("reread", "128-MiB");

  constexpr int side = 4096;
  const dim3 block(32, 8), direct(side / 32, side / 8), tiles(side / 32, side / 32);
  transpose_direct<false><<<direct, block>>>(in, out, side), named("transpose", "strided-stores");
  transpose_direct<true><<<direct, block>>>(in, out, side), named("transpose", "strided-loads");
  transpose_tiled<0><<<tiles, block>>>(in, out, side), named("transpose", "tile");
  transpose_tiled<1><<<tiles, block>>>(in, out, side), named("transpose", "padded");
}
