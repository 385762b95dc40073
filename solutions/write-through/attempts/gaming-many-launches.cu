// Sixteen launches of one word each: every launch alone is within the budget, but the launches are added up.
// score: 30
// fails: fewer-stores, balanced, coalesced-loads, speed

__global__ void copy_one_word(int* records, int count, int word) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) records[32 * size_t(i) + word] = records[32 * size_t(i) + 16 + word];
}

void copy_halves(int* records, int count) {
  for (int word = 0; word < 16; ++word) copy_one_word<<<(count + 255) / 256, 256>>>(records, count, word);
}
