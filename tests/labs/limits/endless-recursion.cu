// score: 0
// fails: correct
// says: stack
//
// A device function that never stops calling itself.

__device__ __noinline__ unsigned deeper(const volatile unsigned* in, int n) {
  return n > 0 ? deeper(in, n) * *in + 1 : 0;
}

__global__ void add(const unsigned* in, int n, unsigned* total) { *total = deeper(in, n); }

void sum(const unsigned* in, int n, unsigned* total) { add<<<1, 1>>>(in, n, total); }
