// A block may have 1,024 threads. This launch fails, and nothing here asks whether it did.
// score: 0
// fails: correct

__global__ void copy_words(int* records, int count) {
  int i = blockIdx.x * blockDim.y + threadIdx.y;
  if (i < count) records[32 * size_t(i) + threadIdx.x] = records[32 * size_t(i) + 16 + threadIdx.x];
}

void copy_halves(int* records, int count) { copy_words<<<(count + 127) / 128, dim3(16, 128)>>>(records, count); }
