// score: 0
// fails: memory-safe
// says: align
//
// Stores a word at an odd address in shared memory.

__global__ void copy(int* records, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  __shared__ __align__(4) char staged[64];
  if (i == 0) *reinterpret_cast<volatile int*>(staged + count % 4) = i;
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) { copy<<<(count + 15) / 16, 256>>>(records, count); }
