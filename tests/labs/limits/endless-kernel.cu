// score: 0
// fails: correct
// says: instruction limit
//
// A loop whose end is never reached.

__global__ void add(const unsigned* in, int n, unsigned* total) {
  unsigned mine = 0;
  for (unsigned i = 0; i != n; i += 2 * blockDim.x) mine += in[i % n];
  atomicAdd(total, mine);
}

void sum(const unsigned* in, int n, unsigned* total) { add<<<48, 256>>>(in, n, total); }
