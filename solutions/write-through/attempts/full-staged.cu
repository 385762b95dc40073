// A block gathers 64 upper halves into shared memory and then scatters them, as it would to work on whole records.
// score: 100

constexpr int kRecords = 64, kThreads = 128;

__global__ void copy_staged(int* records, int count) {
  __shared__ int halves[kRecords * 16];
  int* mine = records + 32 * size_t(blockIdx.x) * kRecords;
  int words = 16 * min(kRecords, count - int(blockIdx.x) * kRecords);
  for (int j = threadIdx.x; j < words; j += kThreads) halves[j] = mine[j / 16 * 32 + 16 + j % 16];
  __syncthreads();
  for (int j = words - 1 - int(threadIdx.x); j >= 0; j -= kThreads) mine[j / 16 * 32 + j % 16] = halves[j];
}

void copy_halves(int* records, int count) {
  copy_staged<<<(count + kRecords - 1) / kRecords, kThreads>>>(records, count);
}
