// After each pass, an element holds the sum of twice as many inputs. Every pass reads and writes the whole array.
// score: 30
// fails: few-passes, write-once, read-once, parallel, speed

__global__ void add_earlier(const unsigned* from, unsigned* to, int n, int gap) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i] + (i >= gap ? from[i - gap] : 0);
}

void scan(const unsigned* in, unsigned* out, int n) {
  unsigned* spare;
  cudaMallocAsync(&spare, n * sizeof(unsigned), 0);
  int passes = 1;
  while ((1ll << passes) < n) ++passes;

  const unsigned* from = in;
  for (int pass = 0; pass < passes; ++pass) {
    // The two buffers take turns, so that the last pass writes to out.
    unsigned* to = (passes - pass) % 2 == 1 ? out : spare;
    add_earlier<<<(n + 255) / 256, 256>>>(from, to, n, 1 << pass);
    from = to;
  }
  cudaFreeAsync(spare, 0);
}
