// Still a thread a record, but 16 bytes at a time: each sector is sent twice.
// score: 50
// fails: balanced, coalesced-loads

__global__ void copy_records(int4* records, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int4* record = records + 8 * size_t(i);
  for (int k = 0; k < 4; ++k) record[k] = record[4 + k];
}

void copy_halves(int* records, int count) {
  copy_records<<<(count + 255) / 256, 256>>>(reinterpret_cast<int4*>(records), count);
}
