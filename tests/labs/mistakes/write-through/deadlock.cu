// score: 0
// fails: correct
// says: wait
//
// One lane waits for its warp while the others wait for the block.

__global__ void copy(int* records, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  if (threadIdx.x == 0) {
    __syncwarp();
  } else {
    __syncthreads();
  }
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) { copy<<<(count + 15) / 16, 256>>>(records, count); }
