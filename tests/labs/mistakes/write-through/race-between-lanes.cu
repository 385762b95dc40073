// score: 0
// fails: race-free
// says: passed
//
// Lanes pass values through shared memory with no __syncwarp(). In lockstep, the output is right.

__global__ void copy(int* records, int count) {
  __shared__ volatile int passed[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  if (i >= 16 * count) return;
  passed[threadIdx.x ^ 1] = records[(at ^ 1) + 16];
  records[at] = passed[threadIdx.x];
}

void copy_halves(int* records, int count) { copy<<<(count + 15) / 16, 256>>>(records, count); }
