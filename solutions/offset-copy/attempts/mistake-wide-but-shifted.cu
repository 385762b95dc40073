// Pairs that start at the first even element are legal, but a warp may still start mid-sector: 17 sectors, not 16.
// score: 60
// fails: aligned

__global__ void copy(const double* in, double* out, int begin, int end) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int i = begin + begin % 2 + 2 * id;
  if (id == 0 && begin % 2 == 1) out[begin] = in[begin];
  if (i + 1 < end)
    *reinterpret_cast<double2*>(out + i) = *reinterpret_cast<const double2*>(in + i);
  else if (i < end)
    out[i] = in[i];
}

void offset_copy(const double* in, double* out, int n, int offset) {
  copy<<<n / 512 + 1, 256>>>(in, out, offset, offset + n);
}
