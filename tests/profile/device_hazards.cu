// Each kernel has one hazard or none. With an argument, it launches that many blocks that do next to nothing instead.
#include <cstdio>
#include <cstdlib>

__device__ int lock;

__global__ void count_into_fresh_memory(int* total) { atomicAdd(total, 1); }

__global__ void read_what_a_kernel_wrote(const int* total, int* copy) { *copy = *total; }

// Only another order shows it: in the usual one, block 0 is first and has nothing to acquire.
__global__ void first_block_does_not_acquire(int* total) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  if (blockIdx.x != 0) __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(&lock, 0);
}

__global__ void mostly_idle(int* total) {
  if (blockIdx.x == 0) *total = 1;
}

int main(int argc, char** argv) {
  int* words = nullptr;
  cudaMalloc(&words, 2 * sizeof(int));
  if (argc > 1) {
    mostly_idle<<<std::atoi(argv[1]), 1>>>(words);
    return cudaDeviceSynchronize();
  }
  count_into_fresh_memory<<<2, 32>>>(words);
  read_what_a_kernel_wrote<<<1, 1>>>(words, words + 1);
  cudaMemset(words, 0, sizeof(int));
  first_block_does_not_acquire<<<3, 1>>>(words);
  int total = 0;
  cudaMemcpy(&total, words, sizeof total, cudaMemcpyDeviceToHost);
  std::printf("total %d\n", total);
}
