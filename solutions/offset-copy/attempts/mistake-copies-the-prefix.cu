// Copying from element 0 is aligned and wide, but overwrites the elements before the offset.
// score: 0
// fails: correct

__global__ void copy(const double* in, double* out, int end) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 1 < end)
    *reinterpret_cast<double2*>(out + i) = *reinterpret_cast<const double2*>(in + i);
  else if (i < end)
    out[i] = in[i];
}

void offset_copy(const double* in, double* out, int n, int offset) {
  copy<<<(offset + n) / 512 + 1, 256>>>(in, out, offset + n);
}
