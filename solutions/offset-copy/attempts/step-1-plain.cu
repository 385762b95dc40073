// Thread i copies element offset + i. Every warp straddles a sector boundary: 9 sectors a request, where 8 would do.
// score: 30
// fails: aligned, wide

__global__ void copy(const double* in, double* out, int n, int offset) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[offset + i] = in[offset + i];
}

void offset_copy(const double* in, double* out, int n, int offset) {
  copy<<<(n + 255) / 256, 256>>>(in, out, n, offset);
}
