// score: 0
// fails: correct
// says: launches in one call
//
// Launches for ever.

__global__ void nothing() {}

void sum(const unsigned* in, int n, unsigned* total) {
  while (n > 0) nothing<<<1, 1>>>();
}
