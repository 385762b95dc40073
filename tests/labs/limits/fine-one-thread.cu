// score: 30
// fails: fills, few-atomics, coalesced-loads, speed
//
// The most naive right answer still fits.

__global__ void add(const unsigned* in, int n, unsigned* total) {
  for (int i = 0; i < n; ++i) *total += in[i];
}

void sum(const unsigned* in, int n, unsigned* total) { add<<<1, 1>>>(in, n, total); }
