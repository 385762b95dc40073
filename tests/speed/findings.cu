// Pairs of kernels that do one job, of which the first has a fault that its counts of sectors do not show.
#include <cstdio>

#define SUM(name, step)                               \
  __global__ void name(const float* in, float* out) { \
    __shared__ float s[256];                          \
    unsigned t = threadIdx.x;                         \
    s[t] = in[blockIdx.x * 256 + t];                  \
    __syncthreads();                                  \
    step;                                             \
    if (t == 0) out[blockIdx.x] = s[0];               \
  }
SUM(sum_modulo, for (unsigned d = 1; d < blockDim.x; d *= 2, __syncthreads()) if (t % (2 * d) == 0) s[t] += s[t + d])
SUM(sum_sequential, for (unsigned d = blockDim.x / 2; d > 0; d /= 2, __syncthreads()) if (t < d) s[t] += s[t + d])

template <bool kByLane>
__global__ void branches(float* out, int turns) {
  float x = threadIdx.x;
  int way = (kByLane ? threadIdx.x : threadIdx.x / 32) % 2;
  if (way == 0) {
    for (int i = 0; i < turns; ++i) x = x * 1.5f + 1;
  } else {
    for (int i = 0; i < turns; ++i) x = x * x - 2;
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

template <bool kUnrolled>
__global__ void accumulate(const float* in, float* out, int turns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sums[16] = {}, x = in[i];
  for (int turn = 0; turn < turns; ++turn) {
#pragma unroll(kUnrolled ? 16 : 1)
    for (int k = 0; k < 16; ++k) sums[k] = sums[k] * x + k;
  }
  float total = 0;
#pragma unroll
  for (int k = 0; k < 16; ++k) total += sums[k];
  out[i] = total;
}

__global__ void exp_double(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = exp(0.5 * in[i]);
}
__global__ void exp_float(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __expf(0.5f * in[i]);
}
__global__ void exp_meant(const double* in, double* out) { out[threadIdx.x] = exp(in[threadIdx.x]); }
__device__ double total;
__global__ void sum_meant(const float* in) { atomicAdd(&total, 0.1 * in[threadIdx.x]); }
__global__ void greet() { printf("thread %d\n", threadIdx.x); }

__global__ void chain(float* out, int turns) {
  float x = threadIdx.x;
  for (int i = 0; i < turns; ++i) x = x * 1.0001f + 0.5f;
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

// One load that reads each of two buffers once, block by block and then lane by lane.
template <bool kByLane>
__global__ void pick(const float* a, const float* b, float* out) {
  int i = blockIdx.x * 32 + threadIdx.x;
  const float* from = (kByLane ? i : blockIdx.x) % 2 ? b : a;
  out[i] = from[kByLane ? i / 2 : blockIdx.x / 2 * 32 + threadIdx.x];
}

__global__ void two_faults(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = in[i + 1];
  out[i * 8] = x;
}

__global__ void copy(const float4* in, float4* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}

int main() {
  constexpr int kBlocks = 1056, kBytes = 16 << 20;
  float *in, *other, *out;
  for (float** buffer : {&in, &other, &out}) {
    cudaMalloc(buffer, kBytes);
    cudaMemset(*buffer, 0, kBytes);
  }
  sum_modulo<<<kBlocks, 256>>>(in, out);
  sum_sequential<<<kBlocks, 256>>>(in, out);
  branches<true><<<kBlocks, 256>>>(out, 100);
  branches<false><<<kBlocks, 256>>>(out, 100);
  accumulate<false><<<kBlocks, 256>>>(in, out, 4);
  accumulate<true><<<kBlocks, 256>>>(in, out, 4);
  exp_double<<<kBlocks, 256>>>(in, out);
  exp_float<<<kBlocks, 256>>>(in, out);
  exp_meant<<<1, 256>>>(reinterpret_cast<double*>(in), reinterpret_cast<double*>(out));
  chain<<<4, 256>>>(out, 8);
  chain<<<4, 256>>>(out, 20000);
  pick<false><<<512, 32>>>(in, other, out);
  pick<true><<<512, 32>>>(in, other, out);
  two_faults<<<kBlocks, 256>>>(in, out);
  sum_meant<<<1, 256>>>(in);
  greet<<<1, 2>>>();

  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  copy<<<kBytes / 16 / 256, 256>>>(reinterpret_cast<float4*>(in), reinterpret_cast<float4*>(out));
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float ms;
  cudaEventElapsedTime(&ms, start, end);
  printf("copy took %f us\n", 1e3 * ms);
}
