// Further launches that the model was developed against. Most stress one mechanism that the ladders leave out.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "timing.cuh"

__global__ void fill(float* out) { out[thread_index()] = 1; }
__global__ void fill_wide(float4* out) { out[thread_index()] = {1, 2, 3, 4}; }
__global__ void scale_in_place(float* values) { values[thread_index()] *= 2; }
__global__ void nothing(float* out) {
  if (out == nullptr) out[thread_index()] = 0;
}

__global__ void add_four(const float* in, float* out, int n) {
  const int i = thread_index();
  out[i] = in[i] + in[i + n] + in[i + 2 * n] + in[i + 3 * n];
}

__global__ void scatter(const float* in, const unsigned* places, float* out, unsigned mask) {
  out[(thread_index() * 40503U + (places[thread_index()] >> 31)) & mask] = in[thread_index()];
}

__global__ void chase(const unsigned* next, unsigned* out, unsigned mask, int steps) {
  unsigned at = thread_index() * 97;
  for (int i = 0; i < steps; ++i) at = next[(at + i) & mask];
  out[thread_index()] = at;
}

__global__ void serial_sum(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += in[i];
  *out = sum;
}

__global__ void triangle(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < blockIdx.x * n; i += blockDim.x) sum += in[i] * in[i];
  out[thread_index()] = sum;
}

__global__ void one_long_block(float* out, int count) {
  float x = threadIdx.x;
  const int steps = blockIdx.x == 777 ? 64 * count : count;
  for (int i = 0; i < steps; ++i) x = x * 0.5f + 1;
  out[thread_index()] = x;
}

template <class T>
__global__ void divide(T* out, T by, int count) {
  T x = thread_index() + 1;
  for (int i = 0; i < count; ++i) x = x / by + T(1000);
  out[thread_index()] = x;
}

template <class T>
__global__ void roots(T* out, int count) {
  T x = thread_index() + 1;
  for (int i = 0; i < count; ++i) x = sqrt(x) + log(x + 2);
  out[thread_index()] = x;
}

__global__ void mixed_precision(float* out, int count) {
  float x = threadIdx.x;
  for (int i = 0; i < count; ++i) x = x * 0.3 + 1.7;
  out[thread_index()] = x;
}

__global__ void halves(__half2* out, int count) {
  __half2 x = __float2half2_rn(threadIdx.x), y = x;
  const __half2 factor = __float2half2_rn(0.5f);
  for (int i = 0; i < count; ++i) x = __hfma2(x, factor, y), y = __hfma2(y, factor, factor);
  out[thread_index()] = x;
}

__global__ void bits(unsigned* out, int count) {
  unsigned x = thread_index();
  for (int i = 0; i < count; ++i) x = (x << 3 ^ x >> 5) + __popc(x) + __clz(x);
  out[thread_index()] = x;
}

__global__ void barriers(float* out, int count) {
  __shared__ float ring[1024];
  float x = threadIdx.x;
  for (int i = 0; i < count; ++i) {
    ring[threadIdx.x] = x;
    __syncthreads();
    x += ring[(threadIdx.x + 33) & (blockDim.x - 1)];
    __syncthreads();
  }
  out[thread_index()] = x;
}

__global__ void shuffles(float* out, int count) {
  float x = threadIdx.x;
  for (int i = 0; i < count; ++i) x = warp_sum(x) * 0.01f;
  out[thread_index()] = x;
}

template <class T>
__global__ void shared_adds(const unsigned* keys, T* out, unsigned mask, int n) {
  __shared__ T bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = thread_index(); i < n; i += thread_count()) atomicAdd(&bins[keys[i] & mask], T(keys[i] >> 28));
  __syncthreads();
  out[thread_index()] = bins[threadIdx.x];
}

__global__ void column_adds(const float* in, float* sums, int columns) {
  atomicAdd(&sums[thread_index() & (columns - 1)], in[thread_index()]);
}

__global__ void tickets(unsigned* counters, unsigned* out, unsigned mask) {
  out[thread_index()] = atomicAdd(&counters[(thread_index() / 8 & mask) * 64], 1);
}

__constant__ float kTable[1024];

__global__ void constant_lookups(float* out, int spread, int count) {
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += kTable[(i + threadIdx.x % spread) & 255];
  out[thread_index()] = sum;
}

template <int Blocks>
__global__ void __launch_bounds__(256, Blocks) many_values(const float* in, float* out, int count) {
  float values[48];
  for (int k = 0; k < 48; ++k) values[k] = in[threadIdx.x + 256 * k];
  for (int i = 0; i < count; ++i) {
    for (int k = 0; k < 48; ++k) values[k] = values[k] * 0.5f + values[(k + 7) % 48];
  }
  float sum = 0;
  for (float value : values) sum += value;
  out[thread_index()] = sum;
}

__noinline__ __device__ float polynomial(float x, int degree) {
  float sum = 1;
  for (int i = 0; i < degree; ++i) sum = sum * x + i;
  return sum;
}

__global__ void calls(float* out, int count) {
  float x = threadIdx.x * 0.001f;
  for (int i = 0; i < count; ++i) x = polynomial(x, 6 + (i & 1)) * 0.001f + polynomial(0.5f * x, count) * 0.001f;
  out[thread_index()] = x;
}

__global__ void cases(const unsigned* keys, float* out, int count) {
  float x = threadIdx.x;
  unsigned key = keys[thread_index()];
  for (int i = 0; i < count; ++i, key = key / 5 + i) {
    switch (key % 5) {
      case 0: x = __expf(-x); break;
      case 1: x = x * x * 0.001f + 3; break;
      case 2: out[thread_index()] = x; break;
      case 3: x = __fdividef(1, x + 2); break;
      default: x += keys[key & 1023] >> 24;
    }
  }
  out[thread_index()] = x;
}

__global__ void staged_sum(const float* in, float* out, int steps) {
  __shared__ float stages[4][256];
  float sum = 0;
  for (int step = 0; step < steps + 3; ++step) {
    if (step < steps)
      __pipeline_memcpy_async(&stages[step % 4][threadIdx.x], in + step * thread_count() + thread_index(), 4);
    __pipeline_commit();
    __pipeline_wait_prior(3);
    if (step >= 3) sum += stages[(step - 3) % 4][threadIdx.x];
  }
  out[thread_index()] = sum;
}

__global__ void wide_shared(float* out, int count) {
  __shared__ float4 table[512];
  table[threadIdx.x] = table[threadIdx.x + 256] = {1, 2, 3, 4};
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < count; ++i) {
    const float4 value = table[threadIdx.x + (i & 255)];
    sum += value.x * value.y + value.z * value.w;
  }
  out[thread_index()] = sum;
}

__global__ void columns_first(const float* in, float* out, int n) {
  const int row = blockIdx.x * 16 + threadIdx.x, col = blockIdx.y * 16 + threadIdx.y;
  out[row * n + col] = in[row * n + col] + 1;
}

int main() {
  constexpr int n = 1 << 24;
  const float* in = device_array<float>(n, 8);
  const unsigned* keys = device_array<unsigned>(n, 1U << 31);
  float* out = zeroed_array<float>(2 * n);
  unsigned* words = zeroed_array<unsigned>(n);

  nothing<<<1, 32>>>(out), named("empty", "1-block");
  nothing<<<16384, 1024>>>(out), named("empty", "large-blocks");
  fill<<<2 * n / 256, 256>>>(out), named("fill", "4-byte");
  fill_wide<<<2 * n / 1024, 256>>>((float4*)out), named("fill", "16-byte");
  fill_wide<<<n / 4096, 256>>>((float4*)out), named("small-fill", "16-byte");
  scale_in_place<<<n / 128, 128>>>(out), named("scale", "blocks-of-128");
  scale_in_place<<<n / 512, 512>>>(out), named("scale", "blocks-of-512");
  add_four<<<n / 1024, 256>>>(in, out, n / 4), named("add-four", "direct");
  scatter<<<n / 16 / 256, 256>>>(in, keys, out, n / 16 - 1), named("scatter", "4-MiB");
  scatter<<<n / 16 / 256, 256>>>(in, keys, out, 2 * n - 1), named("scatter", "128-MiB");
  columns_first<<<dim3(128, 128), dim3(16, 16)>>>(in, out, 2048), named("columns-first", "direct");
  chase<<<132, 32>>>(keys, words, (1 << 12) - 1, 256), named("chase", "16-KiB");
  chase<<<132, 32>>>(keys, words, (1 << 19) - 1, 256), named("chase", "2-MiB");
  chase<<<132, 32>>>(keys, words, n - 1, 256), named("chase", "64-MiB");
  serial_sum<<<1, 1>>>(in, out, 1 << 16), named("serial", "sum");
  triangle<<<512, 256>>>(in, out, 512), named("uneven", "triangle");
  one_long_block<<<2048, 128>>>(out, 512), named("uneven", "one-long-block");
  divide<<<1056, 256>>>(out, 3.0f, 64), named("divide", "float");
  divide<<<1056, 256>>>((double*)out, 3.0, 64), named("divide", "double");
  divide<<<1056, 256>>>((long long*)out, 3LL, 64), named("divide", "64-bit");
  roots<<<1056, 256>>>(out, 32), named("roots", "float");
  roots<<<1056, 256>>>((double*)out, 32), named("roots", "double");
  mixed_precision<<<1056, 256>>>(out, 128), named("precision", "mixed");
  halves<<<1056, 256>>>((__half2*)out, 512), named("precision", "half");
  bits<<<1056, 256>>>(words, 128), named("bits", "counts");
  barriers<<<132, 1024>>>(out, 256), named("barriers", "blocks-of-1024");
  barriers<<<132, 64>>>(out, 256), named("barriers", "blocks-of-64");
  shuffles<<<1056, 256>>>(out, 32), named("shuffles", "many-warps");
  shuffles<<<132, 32>>>(out, 256), named("shuffles", "few-warps");
  shared_adds<<<1056, 256>>>(keys, words, 255, n / 4), named("shared-adds", "integer-256");
  shared_adds<<<1056, 256>>>(keys, words, 1, n / 4), named("shared-adds", "integer-2");
  shared_adds<<<1056, 256>>>(keys, out, 255, n / 4), named("shared-adds", "float-256");
  shared_adds<<<1056, 256>>>(keys, out, 1, n / 16), named("shared-adds", "float-2");
  column_adds<<<n / 4 / 256, 256>>>(in, out, 32), named("column-adds", "32");
  column_adds<<<n / 4 / 256, 256>>>(in, out, 4096), named("column-adds", "4096");
  tickets<<<n / 64 / 256, 256>>>(words, (unsigned*)out, 15), named("tickets", "16-counters");
  constant_lookups<<<1056, 256>>>(out, 1, 128), named("constant", "same");
  constant_lookups<<<1056, 256>>>(out, 8, 128), named("constant", "8-different");
  many_values<2><<<1056, 256>>>(in, out, 16), named("spills", "none");
  many_values<8><<<1056, 256>>>(in, out, 16), named("spills", "many");
  calls<<<1056, 256>>>(out, 12), named("calls", "polynomial");
  cases<<<1056, 256>>>(keys, out, 16), named("switch", "five-cases");
  staged_sum<<<264, 256>>>(in, out, 128), named("staged", "sum");
  wide_shared<<<1056, 256>>>(out, 128), named("wide-shared", "loads");
}
