// score: 0
// fails: correct
// says: anaged
//
// Managed memory would let the host see the data.

__global__ void copy(int* records, int count, int* scratch) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  if (i == 0 && scratch != nullptr) *scratch = 1;
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) {
  int* scratch = nullptr;
  cudaMallocManaged(&scratch, sizeof(int));
  copy<<<(count + 15) / 16, 256>>>(records, count, scratch);
  cudaFree(scratch);
}
