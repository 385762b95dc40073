// A warp a record fills its sectors, but with 16 lanes idle it takes twice the requests.
// score: 50
// fails: balanced, coalesced-loads

__global__ void copy_records(int* records, int count) {
  int i = blockIdx.x * blockDim.y + threadIdx.y, lane = threadIdx.x;
  if (i < count && lane < 16) records[32 * size_t(i) + lane] = records[32 * size_t(i) + 16 + lane];
}

void copy_halves(int* records, int count) { copy_records<<<(count + 7) / 8, dim3(32, 8)>>>(records, count); }
