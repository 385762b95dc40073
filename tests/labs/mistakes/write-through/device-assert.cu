// score: 0
// fails: correct
// says: count != 33
//
// An assertion in the kernel fails, for one size.

#include <cassert>

__global__ void copy(int* records, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  assert(count != 33);
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) { copy<<<(count + 15) / 16, 256>>>(records, count); }
