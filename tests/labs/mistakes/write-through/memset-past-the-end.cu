// score: 0
// fails: memory-safe, correct
// says: cudaMemset
//
// Clears more scratch memory than it allocated.

__global__ void copy(int* records, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) {
  int* scratch;
  cudaMalloc(&scratch, 16);
  cudaMemset(scratch, 0, 17);
  cudaFree(scratch);
  copy<<<(count + 15) / 16, 256>>>(records, count);
}
