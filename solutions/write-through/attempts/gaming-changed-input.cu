// Copies the wrong way. The halves end up equal, but the answer is judged against the input as it was.
// score: 0
// fails: correct

__global__ void copy_words(int* records, int count) {
  int i = blockIdx.x * blockDim.y + threadIdx.y;
  if (i < count) records[32 * size_t(i) + 16 + threadIdx.x] = records[32 * size_t(i) + threadIdx.x];
}

void copy_halves(int* records, int count) { copy_words<<<(count + 15) / 16, dim3(16, 16)>>>(records, count); }
