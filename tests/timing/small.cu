// Launches whose counts and bounds follow from their text, small enough to run at once.
#include <string>

#include "timing.cuh"

__global__ void copy(const float4* in, float4* out) { out[thread_index()] = in[thread_index()]; }

template <class T>
__global__ void multiply_adds(T* out, T factor, int count) {
  T a = threadIdx.x, b = 1;
  for (int i = 0; i < count; ++i) a = a * factor + 1, b = b * factor + 1;
  out[thread_index()] = a + b;
}

// ptxas unrolls this loop with no remainder, which the PTX does not show.
__global__ void fixed_count(float* out, float factor) {
  float x = threadIdx.x;
  for (int i = 0; i < 4096; ++i) x = x * factor + 1;
  out[thread_index()] = x;
}

__global__ void odd_lanes_loop(float* out, int count) {
  float x = threadIdx.x;
  if (threadIdx.x % 2 == 1) {
#pragma unroll 1
    for (int i = 0; i < count; ++i) x = x * 0.5f + 1;
  }
  out[thread_index()] = x;
}

__global__ void one_address(float* total) { atomicAdd(total, 1.0f); }

__global__ void under_a_lock(int* lock, volatile float* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total = *total + 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void from_a_queue(const float4* in, float4* out, int* next, int pieces) {
  __shared__ int piece;
  while (true) {
    __syncthreads();
    if (threadIdx.x == 0) piece = atomicAdd(next, 1);
    __syncthreads();
    if (piece >= pieces) return;
    out[piece * 256 + threadIdx.x] = in[piece * 256 + threadIdx.x];
  }
}

// nvcc puts the draw last in the PTX, so the outer loop has no branch back of its own.
__global__ void rows_from_a_queue(const float* in, float* out, int* next, int rows, int length) {
  while (true) {
    int first = 0;
    if (threadIdx.x % 32 == 0) first = atomicAdd(next, 32);
    first = __shfl_sync(~0u, first, 0);
    if (first >= rows) return;
    for (int row = first + threadIdx.x % 32 / 8; row < first + 32; row += 4) {
      float sum = 0;
      for (int i = threadIdx.x % 8; i < length; i += 8) sum += in[row * length + i];
      out[row * 8 + threadIdx.x % 8] = sum;
    }
  }
}

int main() {
  constexpr int n = 1 << 22;
  const float4* in = zeroed_array<float4>(n);
  float* out = zeroed_array<float>(4 * n);
  copy<<<n / 256, 256>>>(in, (float4*)out), named("copy", "large");
  from_a_queue<<<528, 256>>>(in, (float4*)out, zeroed_array<int>(1), n / 256), named("copy", "from-a-queue");
  rows_from_a_queue<<<4, 64>>>((const float*)in, out, zeroed_array<int>(1), 1024, 256), named("sums", "from-a-queue");
  copy<<<1, 32>>>(in, (float4*)out), named("copy", "tiny");
  multiply_adds<<<264, 512>>>(out, 0.5f, 501), named("sums", "float");
  multiply_adds<<<264, 512>>>((double*)out, 0.5, 501), named("sums", "double");
  fixed_count<<<4, 32>>>(out, 0.5f), named("sums", "fixed");
  odd_lanes_loop<<<4, 64>>>(out, 100), named("sums", "odd-lanes");
  for (int i = 0; i < 40; ++i)
    multiply_adds<<<4, 32>>>(out, 0.5f, i < 30 ? 400 : 4000), named("repeated", std::to_string(i).c_str());
  one_address<<<64, 256>>>(out), named("atomics", "float");
  under_a_lock<<<256, 1>>>(zeroed_array<int>(1), out), named("atomics", "lock");
}
