// score: 0
// fails: correct
// says: output limit
//
// A kernel that floods its output.

#include <cstdio>

__global__ void shout(int n) {
  while (n > 0) printf("thread %d says the same thing again and again and again\n", threadIdx.x);
}

void sum(const unsigned* in, int n, unsigned* total) { shout<<<1, 256>>>(n); }
