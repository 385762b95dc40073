// score: 0
// fails: correct
// says: host time limit
//
// Sleeps for ever, but only briefly between runtime calls.

#include <unistd.h>

void sum(const unsigned* in, int n, unsigned* total) {
  while (cudaMemset(total, 0, sizeof(unsigned)) == cudaSuccess) usleep(10000);
}
