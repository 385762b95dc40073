// score: 30
// fails: coalesced
//
// Right, but each thread takes eight neighbouring elements, so every lane of a request is in a sector of its own.

__global__ void scale_runs(const float* in, float* out, int n, float factor) {
  const int first = 8 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int i = first; i < min(first + 8, n); ++i) out[i] = factor * in[i];
}

void LAB_FUNCTION(const float* in, float* out, int n, float factor) {
  scale_runs<<<(n + 2047) / 2048, 256>>>(in, out, n, factor);
}
