// A cast does not align an address: at an odd offset, no double2 here is on a 16-byte boundary.
// score: 0
// fails: memory-safe, correct, aligned

__global__ void copy(const double* in, double* out, int n) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 1 < n)
    *reinterpret_cast<double2*>(out + i) = *reinterpret_cast<const double2*>(in + i);
  else if (i < n)
    out[i] = in[i];
}

void offset_copy(const double* in, double* out, int n, int offset) {
  copy<<<n / 512 + 1, 256>>>(in + offset, out + offset, n);
}
