// score: 0
// fails: memory-safe
// says: free
//
// Frees its scratch memory before the launch that uses it.

__global__ void copy(int* records, int count, int* scratch) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  if (i == 0) *scratch = 1;
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) {
  int* scratch;
  cudaMalloc(&scratch, sizeof(int));
  cudaFree(scratch);
  copy<<<(count + 15) / 16, 256>>>(records, count, scratch);
}
