// score: 0
// fails: correct, reuse, aligned-halos, wide
// says: NaN
//
// Adds to an output that nothing has cleared.

__global__ void apply(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float total = out[i];
  for (int k = -3; k <= 3; ++k) total += (k + 4) * in[i + k];
  out[i] = total;
}

void stencil(const float* in, float* out, int n) { apply<<<(n + 255) / 256, 256>>>(in, out, n); }
