// Each store carries 4 bytes of each of 32 sectors, and each sector is sent to L2 eight times.
// score: 30
// fails: fewer-stores, balanced, coalesced-loads, speed

__global__ void copy_records(int* records, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int* record = records + 32 * size_t(i);
  for (int k = 0; k < 16; ++k) record[k] = record[16 + k];
}

void copy_halves(int* records, int count) { copy_records<<<(count + 255) / 256, 256>>>(records, count); }
