// Thread i copies element i, and the threads before the offset sit out. Every warp starts on a line.
// score: 70
// fails: wide

__global__ void copy(const double* in, double* out, int begin, int end) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= begin && i < end) out[i] = in[i];
}

void offset_copy(const double* in, double* out, int n, int offset) {
  copy<<<(offset + n + 255) / 256, 256>>>(in, out, offset, offset + n);
}
