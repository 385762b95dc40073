// Loading whole records is perfectly contiguous, but half of what is loaded is thrown away.
// score: 80
// fails: coalesced-loads

__global__ void copy_records(int* records, int count) {
  __shared__ int staged[16][32];
  int t = threadIdx.x, here = min(16, count - int(blockIdx.x) * 16);
  int* mine = records + 32 * 16 * size_t(blockIdx.x);
  for (int j = t; j < 32 * here; j += 256) staged[j / 32][j % 32] = mine[j];
  __syncthreads();
  if (t / 16 < here) mine[t / 16 * 32 + t % 16] = staged[t / 16][16 + t % 16];
}

void copy_halves(int* records, int count) { copy_records<<<(count + 15) / 16, 256>>>(records, count); }
