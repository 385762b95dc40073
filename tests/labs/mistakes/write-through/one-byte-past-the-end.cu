// score: 0
// fails: memory-safe
// says: records
//
// Reads one byte beyond the buffer, and does nothing with it.

__global__ void copy(int* records, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int at = i / 16 * 32 + i % 16;
  if (i == 0) (void)reinterpret_cast<volatile char*>(records)[128 * count];
  if (i < 16 * count) records[at] = records[at + 16];
}

void copy_halves(int* records, int count) { copy<<<(count + 15) / 16, 256>>>(records, count); }
