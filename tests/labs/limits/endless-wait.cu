// score: 0
// fails: correct
// says: Deadlock
//
// Waits for a flag that nobody sets.

__device__ volatile int ready;

__global__ void wait_for_it() {
  while (ready == 0) continue;
}

void sum(const unsigned* in, int n, unsigned* total) { wait_for_it<<<2, 64>>>(); }
