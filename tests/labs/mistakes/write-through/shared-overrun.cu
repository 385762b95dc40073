// score: 0
// fails: memory-safe
// says: staged
//
// The last thread of a block writes one word beyond a shared array.

__global__ void copy(int* records, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  __shared__ volatile int staged[256];
  staged[threadIdx.x + 1] = i;
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) { copy<<<(count + 15) / 16, 256>>>(records, count); }
