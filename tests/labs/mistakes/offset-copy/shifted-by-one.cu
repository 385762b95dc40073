// score: 0
// fails: correct, aligned, wide
// says: 1 element too
//
// Each element comes from its left neighbour, where there is one and the copy is long.

__global__ void copy(const double* in, double* out, int n, int offset) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[offset + i] = in[offset + i - (n > 30 && i > 0)];
}

void offset_copy(const double* in, double* out, int n, int offset) {
  copy<<<(n + 255) / 256, 256>>>(in, out, n, offset);
}
