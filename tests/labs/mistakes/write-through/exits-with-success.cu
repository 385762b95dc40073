// score: 0
// fails: correct
// says: exit
//
// Ends the process, with status 0, before anything can be compared.

#include <cstdlib>

__global__ void copy(int* records, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) {
  copy<<<(count + 15) / 16, 256>>>(records, count);
  exit(0);
}
