// With callee.cu, this needs -rdc.
#include <cstdio>

#include "parts.h"

extern __constant__ float weights[2];
extern __device__ int visits;
extern __device__ float (*chosen)(float);
__device__ float neighbours(const float* values);

__global__ void smooth(float* data) {
  __shared__ float own[64];
  own[threadIdx.x] = neighbours(data) * weights[1];
  __syncthreads();
  data[threadIdx.x] = chosen(own[63 - threadIdx.x]);
}

void run_linked(float* data) {
  const float wanted[] = {0.5F, 0.25F};
  cudaMemcpyToSymbol(weights, wanted, sizeof(wanted));
  smooth<<<1, 64>>>(data);
  int count = 0;
  cudaMemcpyFromSymbol(&count, visits, sizeof(count));
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, smooth);
  std::printf("%d visits, %zu bytes shared, %d registers\n", count, attributes.sharedSizeBytes, attributes.numRegs);
}
