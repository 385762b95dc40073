// The kernels of worker_test.cpp.
#include <cassert>
#include <cstdio>

__device__ unsigned launches;

extern "C" __global__ void increment(unsigned* words) { ++words[blockIdx.x * blockDim.x + threadIdx.x]; }

extern "C" __global__ void announce(unsigned* words) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  ++words[i];
  if (i == 0) {
    atomicAdd(&launches, 1);
    printf("launched\n");
  }
}

extern "C" __global__ void insist(unsigned* words) { assert(words[0] == 7); }

// Bounded, at a second or two, so that no test can hang a card.
extern "C" __global__ void linger(unsigned* words) {
  const long long start = clock64();
  while (clock64() - start < 2'000'000'000) {
  }
  words[0] = 1;
}
