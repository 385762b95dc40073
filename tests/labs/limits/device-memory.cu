// score: 0
// fails: correct
// says: device memory limit
//
// Allocates device memory for ever.

void sum(const unsigned* in, int n, unsigned* total) {
  void* memory;
  while (n > 0) cudaMalloc(&memory, 600 << 20);
}
