// Each kernel is named for the patterns that its addresses should be found to have, or starts with `fine`.
constexpr int kBlocks = 64, kThreads = 256, kCount = kBlocks * kThreads;

__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void fine_copy(const float* in, float* out) { out[id()] = in[id()]; }
__global__ void fine_reversed(const float* in, float* out) { out[id()] = in[kCount - 1 - id()]; }
__global__ void fine_broadcast(const float* in, float* out) { out[id()] = in[id()] * in[kCount + blockIdx.x]; }

__global__ void fine_reduction(const float* in, float* out) {
  __shared__ float sums[kThreads];
  sums[threadIdx.x] = in[id()];
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

__global__ void misaligned(const float* in, float* out) { out[id()] = in[id() + 3]; }
__global__ void stride(const float* in, float* out) { out[id()] = in[id() * 3]; }
__global__ void scattered(const float* in, float* out) { out[id()] = in[(id() + id() * id() * 2u) % kCount]; }
__global__ void read_again(const float* in, float* out) { out[id()] = in[id()] + in[id() + 32] + in[id() + 64]; }
__global__ void many_atomics(const float* in, float* out) { atomicAdd(out, in[id()]); }

__global__ void stride__partial_sectors(const float* in, float* out) { out[id() % 128 * 128 + id() / 128] = in[id()]; }

__global__ void narrow_block(const float* in, float* out) {
  const int at = threadIdx.y * 256 + blockIdx.x * 4 + threadIdx.x;
  out[blockIdx.x * 256 + threadIdx.y * 4 + threadIdx.x] = in[at];
}

__global__ void few_lanes(const float* in, float* out) {
  if (threadIdx.x % 32 == 0) out[id()] = in[id()];
}

__global__ void bank_conflict(const float* in, float* out) {
  __shared__ float tile[kThreads * 4];
  tile[threadIdx.x * 4] = in[id()];
  __syncthreads();
  out[id()] = tile[(kThreads - 1 - threadIdx.x) * 4];
}

__global__ void too_few_blocks(const float* in, float* out) {
  for (int i = id(); i < 64 * kCount; i += kCount) out[i] = in[i];
}

int main() {
  float *in, *out;
  cudaMalloc(&in, 64 * kCount * sizeof(float));
  cudaMalloc(&out, 64 * kCount * sizeof(float));
  void (*kernels[])(const float*, float*) = {
      fine_copy,  fine_reversed, fine_broadcast,          fine_reduction, misaligned,    stride,        scattered,
      read_again, many_atomics,  stride__partial_sectors, few_lanes,      bank_conflict, too_few_blocks};
  for (const auto kernel : kernels) kernel<<<kBlocks, kThreads>>>(in, out);
  narrow_block<<<kBlocks, dim3(4, 64)>>>(in, out);
  return cudaDeviceSynchronize();
}
