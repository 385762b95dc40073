// It shares its own name, and those of its kernel and variables, with ../right/steps.cu.
#include "parts.h"
#include "twice.cuh"

static __constant__ float amount = 1;
namespace {
__device__ float calls = 10;
}

static __device__ __noinline__ float adjusted(const float* value) { return *value + amount; }
static __global__ void step(float* data) { data[threadIdx.x] = adjusted(data + threadIdx.x) + calls; }

void run_left(float* data) {
  const float three = 3;
  cudaMemcpyToSymbol(amount, &three, sizeof(three));
  step<<<1, 128>>>(data);
  twice<<<1, 64>>>(data);
}
