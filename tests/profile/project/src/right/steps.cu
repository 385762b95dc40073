#include "parts.h"
#include "twice.cuh"

static __constant__ float amount = 5;
namespace {
__device__ float calls = 20;
}

static __device__ __noinline__ float adjusted(const float* value) {
  const float4 four = *reinterpret_cast<const float4*>(value);
  return four.x * amount + four.y;
}
static __global__ void step(float* data) { data[8 * threadIdx.x] = adjusted(data + 8 * threadIdx.x) + calls; }

void run_right(float* data) {
  step<<<1, 128>>>(data);
  twice<<<1, 32>>>(data);
}

__global__ void collide(float* data) { data[0] = threadIdx.x; }
void race_on_the_right(float* data) { collide<<<1, 64>>>(data); }
