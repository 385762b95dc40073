// score: 0
// fails: correct
// says: count = 17
//
// Every block reads the first block's records, which constant inputs would hide.

__global__ void copy(int* records, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  if (i < 16 * count) records[at] = records[threadIdx.x / 16 * 32 + i % 16 + 16];
}

void copy_halves(int* records, int count) { copy<<<(count + 15) / 16, 256>>>(records, count); }
