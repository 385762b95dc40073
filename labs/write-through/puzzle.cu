// Reads and writes the same number of bytes in the same pattern. Why does far more traffic leave L1 than enters it?
//
//   warplab profile labs/write-through/puzzle.cu
//
// Add -DLOG2_WORDS=26 for the size in the puzzle.

#include <cstdio>

#ifndef LOG2_WORDS
#define LOG2_WORDS 20
#endif

__global__ void copy_halves(int* records) {
  int* record = records + 32 * size_t(blockIdx.x * blockDim.x + threadIdx.x);
  for (int k = 0; k < 16; ++k) record[k] = record[16 + k];
}

int main() {
  constexpr size_t kWords = size_t(1) << LOG2_WORDS, kRecords = kWords / 32;
  int* records;
  cudaMalloc(&records, kWords * sizeof(int));
  cudaMemset(records, 0, kWords * sizeof(int));

  copy_halves<<<kRecords / 256, 256>>>(records);
  std::printf("The job needs %zu sectors each way.\n", kRecords * 2);
  return cudaDeviceSynchronize() != cudaSuccess;
}
