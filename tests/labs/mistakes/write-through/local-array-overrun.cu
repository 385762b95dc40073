// score: 0
// fails: memory-safe
// says: local
//
// Writes one element beyond an array of its own.

__global__ void copy(int* records, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  volatile int notes[64];
  for (int k = 0; k <= (count == 1 ? 64 : i % 2); ++k) notes[k * (count == 1)] = k;
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) { copy<<<(count + 15) / 16, 256>>>(records, count); }
