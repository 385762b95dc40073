// score: 0
// fails: race-free
// says: last_block
//
// The output is right, but blocks write different values to one word.

__device__ int last_block;

__global__ void copy(int* records, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  if (threadIdx.x == 0 && blockIdx.x < 2) last_block = blockIdx.x;
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) { copy<<<(count + 15) / 16, 256>>>(records, count); }
