#include <cstdio>

__global__ void reverse(const int* in, int* out, int* sum) {
  __shared__ int tile[64 * 32];
  tile[threadIdx.x * 32] = in[threadIdx.x * 8];
  __syncthreads();
  out[threadIdx.x] = tile[(63 - threadIdx.x) * 32];
  atomicAdd(sum + threadIdx.x, 1);
}

__global__ void collide(int* out) { *out = threadIdx.x; }

int main(int argc, char**) {
  int* memory = nullptr;
  cudaMalloc(&memory, 4096);
  cudaMemset(memory, 0, 4096);
  reverse<<<1, 64>>>(memory, memory + 512, memory + 768);
  collide<<<1, 64>>>(memory);
  cudaDeviceSynchronize();
  std::puts("done");
  return argc + 1;
}
