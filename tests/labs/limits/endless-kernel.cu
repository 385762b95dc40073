// score: 0
// fails: correct
// says: limit
//
// A loop that forgets to advance.

__global__ void add(const volatile unsigned* in, int n, unsigned* total) {
  unsigned mine = 0;
  for (int i = 0; i < n; i += n < 0) mine += in[i];
  atomicAdd(total, mine);
}

void sum(const unsigned* in, int n, unsigned* total) { add<<<48, 256>>>(in, n, total); }
