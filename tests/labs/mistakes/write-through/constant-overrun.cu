// score: 0
// fails: memory-safe
// says: zeros
//
// Reads one element beyond a table in constant memory.

__constant__ int zeros[16];
__device__ int sink;

__global__ void copy(int* records, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  if (i == 0 && zeros[15 + count % 2] == 12345) sink = 1;
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) { copy<<<(count + 15) / 16, 256>>>(records, count); }
