// A half-warp a record: each store carries whole sectors, so no sector goes to L2 twice.
// score: 100

constexpr int kThreads = 256;

__global__ void copy_words(int* records, int count) {
  size_t id = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  size_t record = id / 16, word = id % 16;
  if (record < count) records[32 * record + word] = records[32 * record + 16 + word];
}

void copy_halves(int* records, int count) {
  constexpr int kRecordsPerBlock = kThreads / 16;
  copy_words<<<(count + kRecordsPerBlock - 1) / kRecordsPerBlock, kThreads>>>(records, count);
}
